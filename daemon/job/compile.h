// Carries out a compiling command: the sweep, the front end and the back end. It runs on a workspace's thread.
#pragma once

#include "daemon/job/job.h"
#include "daemon/workspace/sources.h"
#include "lower/lower.h"

// Leaves the job's reply, unless it was cancelled. False if the database is broken, and must be dropped.
bool compile_job(Job *job, Db *db, Sources *sources, Backend *backend);
