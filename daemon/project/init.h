// `secc init`: makes a project, or adds a module or a target to one.
#pragma once

#include "daemon/job/job.h"

// The directory that the command is about, as it was given. It need not exist.
const char *init_directory(const CommandLine *line);
void init_project(Job *job);
