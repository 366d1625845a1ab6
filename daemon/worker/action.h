// What secc does around a job, done for a request of Bazel's: reading its command line, and writing its files.
#pragma once

#include "daemon/job/job.h"
#include "daemon/worker/protocol.h"

typedef struct {
    const char *build;
    const char *library;
    Words startup_arguments; // they go before those of each request
    unsigned umask;
    uint64_t memory_limit;
} WorkerSettings;

// The job's arena holds copies of all that it needs. If it has no root, it is concluded and needs no workspace.
Job *action_begin(const WorkerSettings *settings, const WorkRequest *request);
// Writes the files of a concluded job. The response's output lives in the job's arena.
WorkResponse action_finish(Job *job);
