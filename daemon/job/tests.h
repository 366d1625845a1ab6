// Which of a program's tests `secc test` lists or runs.
#pragma once

#include "daemon/job/job.h"
#include "queries/compiler.h"

void tests_list(Job *job, const CompilerAnswer *answer);
// What the runner is started with, each argument after a NUL, in the job's arena. Empty after an error.
Text tests_arguments(Job *job, const CompilerAnswer *answer);
