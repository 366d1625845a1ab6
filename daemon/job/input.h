// From a command's INPUT to its workspace.
#pragma once

#include "daemon/job/job.h"

// Sets the job's groups and its first root, or reports why it cannot and returns false.
bool input_resolve(Job *job);
