// Hands a checked program to the back end, and turns what comes of it into the job's reply.
#pragma once

#include "daemon/job/job.h"
#include "daemon/workspace/sources.h"
#include "lower/lower.h"

// Prints the stage that the command asks for, or writes its output. `arguments` are for a program that the client runs.
void lowering_run(Job *job, Db *db, const CompilerAnswer *answer, Text arguments, const Sources *sources,
                  Backend *backend);
