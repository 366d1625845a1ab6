// From a command's INPUT to its workspace.
#pragma once

#include "daemon/job/job.h"

// Sets the job's groups and its first root, or reports why it cannot and returns false.
bool input_resolve(Job *job);
// The nearest directory that holds a manifest, from `directory` upward; NULL if none does.
const char *input_nearest_project(Arena *arena, const char *directory);
