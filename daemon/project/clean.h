// `secc clean`, and the list of the files that builds have made, which is all that it removes from a project.
#pragma once

#include "daemon/job/job.h"

// Lists a file under the project's `bin`, given by its absolute path. False after reporting why it cannot.
bool clean_remember(Job *job, const char *path);
// Removes the listed files, the project's `.sec/cache`, and the programs that `run` and `test` keep for the workspace.
void clean_workspace(Job *job);
