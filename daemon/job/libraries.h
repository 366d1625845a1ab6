// What `--link` and a manifest's `link` name.
#pragma once

#include "daemon/job/job.h"
#include "lower/lower.h"

// Makes paths absolute, in the job's arena. False after reporting one that cannot be read, or that `output` names too.
bool libraries_resolve(Job *job, const char *output, LinkInputs *inputs);
