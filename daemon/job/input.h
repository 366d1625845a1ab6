// From a command's INPUT to its workspace and entry module.
#pragma once

#include "daemon/job/job.h"

// Sets the job's root and entry, or reports why it cannot and returns false.
bool input_resolve(Job *job);
