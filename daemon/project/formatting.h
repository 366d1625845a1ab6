// `secc fmt`: rewrites the job's files, says which would change, or formats its standard input.
#pragma once

#include "daemon/job/job.h"

void formatting_run(Job *job, FormatStyle style);
