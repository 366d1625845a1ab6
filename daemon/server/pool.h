// The open workspaces, as the loop sees them: it hands them jobs, takes the jobs back, and bounds what they hold.
// Only the loop's thread calls these.
#pragma once

#include "daemon/cache/caches.h"
#include "daemon/workspace/workspace.h"

#include <uv.h>

enum { POOL_MOST_WORKSPACES = 32 };

typedef struct Tenant {
    TAILQ_ENTRY(Tenant) link;
    Workspace *workspace;
    uint64_t requests;
    size_t jobs;          // submitted, and not yet taken back
    uint64_t plans[2];    // asked for so far, by whether they are unchecked: a bit for each platform's index
    uv_work_t demolition; // destroys an evicted workspace off the loop
    char root[];
} Tenant;

typedef struct {
    TAILQ_HEAD(Tenants, Tenant) tenants; // the most recently used first
    size_t jobs;
    uint64_t memory_limit;
    Backend *backend;
    Caches caches;
    void (*finished)(void *context, Job *job);
    void *context;

    uv_async_t wakeup;
    pthread_mutex_t lock; // guards `delivered`
    JobQueue delivered;
} Pool;

// `finished` gets back each submitted job, on the loop.
void pool_init(Pool *pool, uv_loop_t *loop, const char *build, uint64_t memory_limit, void (*finished)(void *, Job *),
               void *context);
// Before the process ends: writes what the disk caches lack, and removes the linker's spare files.
void pool_settle(Pool *pool);
// False, with an error in the job, if its workspace cannot be opened.
bool pool_submit(Pool *pool, Job *job);
// The job comes back as soon as it can, without waiting for those before it.
void pool_cancel(Pool *pool, Job *job);
