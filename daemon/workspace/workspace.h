// A directory of sources, its database, and the thread that serves its jobs in turn.
#pragma once

#include "daemon/job/job.h"
#include "lower/lower.h"

typedef struct Workspace Workspace;

typedef struct {
    Backend *backend;
    void (*deliver)(void *context, Job *job); // called on the workspace's thread, with each job that is over
    void *context;
    size_t memory_limit; // above which it frees the plans that its last job did not use
} WorkspaceHost;

// NULL, with errno set, if its thread cannot start.
Workspace *workspace_create(WorkspaceHost host);
// Waits for the jobs that it has, then frees all it holds, which takes a while.
void workspace_destroy(Workspace *workspace);
void workspace_submit(Workspace *workspace, Job *job);
// Takes back a job that is still waiting its turn here; false if it is not.
bool workspace_withdraw(Workspace *workspace, Job *job);
// As of the last job delivered.
size_t workspace_bytes_held(const Workspace *workspace);
