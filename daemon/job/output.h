// Where the executable of `build` or `run` goes.
#pragma once

#include "daemon/job/job.h"
#include "daemon/workspace/sources.h"

// An absolute path in the job's arena, or NULL after reporting why nothing may be written there.
const char *output_choose(Job *job, const Sources *sources);
// What the names of all the programs that `run` and `test` keep for the job's workspace contain.
const char *output_workspace_mark(Job *job);
// Reports each file that the caller is to write and that was read as a source, and takes it off the command line.
void output_spare_sources(Job *job, const Sources *sources);
