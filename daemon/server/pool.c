#include "daemon/server/pool.h"

#include <errno.h>
#include <stdlib.h>

enum { BACK_END_SHARE = 3 }; // it gets one part in this many of the memory

static void deliver(void *context, Job *job) {
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    STAILQ_INSERT_TAIL(&pool->delivered, job, link);
    pthread_mutex_unlock(&pool->lock);
    uv_async_send(&pool->wakeup);
}

static Tenant *find_tenant(const Pool *pool, const char *root) {
    Tenant *tenant;
    TAILQ_FOREACH (tenant, &pool->tenants, link) {
        if (strcmp(tenant->root, root) == 0) return tenant;
    }
    return NULL;
}

static void demolish(uv_work_t *work) {
    workspace_destroy(((Tenant *)work->data)->workspace);
}

static void forget(uv_work_t *work, int status) {
    (void)status;
    free(work->data);
}

// The workspace in use stays whatever it holds, or a project larger than the limit would never be warm.
static void evict(Pool *pool) {
    size_t count = 0;
    uint64_t bytes = lower_bytes_held(pool->backend);
    Tenant *tenant;
    TAILQ_FOREACH (tenant, &pool->tenants, link) {
        count++;
        bytes += workspace_bytes_held(tenant->workspace);
    }
    Tenant *newer;
    for (tenant = TAILQ_LAST(&pool->tenants, Tenants); tenant != TAILQ_FIRST(&pool->tenants); tenant = newer) {
        if (count <= POOL_MOST_WORKSPACES && bytes <= pool->memory_limit) return;
        newer = TAILQ_PREV(tenant, Tenants, link);
        if (tenant->jobs) continue;
        size_t freed = workspace_bytes_held(tenant->workspace);
        bytes -= freed < bytes ? freed : bytes;
        count--;
        TAILQ_REMOVE(&pool->tenants, tenant, link);
        tenant->demolition.data = tenant;
        uv_queue_work(pool->wakeup.loop, &tenant->demolition, demolish, forget);
    }
}

static void take_back(uv_async_t *wakeup) {
    Pool *pool = wakeup->data;
    JobQueue jobs = STAILQ_HEAD_INITIALIZER(jobs);
    pthread_mutex_lock(&pool->lock);
    STAILQ_CONCAT(&jobs, &pool->delivered);
    pthread_mutex_unlock(&pool->lock);
    for (Job *job; (job = STAILQ_FIRST(&jobs));) {
        STAILQ_REMOVE_HEAD(&jobs, link);
        Tenant *tenant = find_tenant(pool, job_workspace_name(job));
        if (job->has_freed_plans) memset(tenant->plans, 0, sizeof tenant->plans);
        for (size_t mode = 0; mode < COUNT_OF(tenant->plans); mode++) tenant->plans[mode] |= job->plans_used[mode];
        tenant->jobs--;
        pool->jobs--;
        caches_give_back(&pool->caches, job->store);
        if (job_advance(job)) {
            if (pool_submit(pool, job)) continue;
            job_conclude(job);
        }
        pool->finished(pool->context, job);
    }
    evict(pool);
}

void pool_init(Pool *pool, uv_loop_t *loop, const char *build, uint64_t memory_limit, void (*finished)(void *, Job *),
               void *context) {
    *pool = (Pool){.memory_limit = memory_limit,
                   .backend = lower_create(uv_available_parallelism()),
                   .finished = finished,
                   .context = context,
                   .wakeup.data = pool,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    lower_limit_memory(pool->backend, memory_limit / BACK_END_SHARE);
    caches_init(&pool->caches, build);
    TAILQ_INIT(&pool->tenants);
    STAILQ_INIT(&pool->delivered);
    uv_async_init(loop, &pool->wakeup, take_back);
}

void pool_settle(Pool *pool) {
    lower_forget_outputs(pool->backend);
    caches_flush(&pool->caches);
}

static Tenant *open_tenant(Pool *pool, const char *root) {
    size_t share = pool->memory_limit - (pool->memory_limit / BACK_END_SHARE);
    Workspace *workspace = workspace_create((WorkspaceHost){pool->backend, deliver, pool, share});
    if (!workspace) return NULL;
    size_t root_size = strlen(root) + 1;
    Tenant *tenant = heap_zeroed(1, sizeof *tenant + root_size);
    tenant->workspace = workspace;
    memcpy(tenant->root, root, root_size);
    return tenant;
}

bool pool_submit(Pool *pool, Job *job) {
    Tenant *tenant = find_tenant(pool, job_workspace_name(job));
    if (tenant) {
        TAILQ_REMOVE(&pool->tenants, tenant, link);
    } else if (!(tenant = open_tenant(pool, job_workspace_name(job)))) {
        JOB_REPORT(job, DIAG_SERVER_UNAVAILABLE, "cannot start the workspace's thread: %s", strerror(errno));
        JOB_HELP(job, "it reserves gigabytes of address space for its stack; see `ulimit -v`");
        return false;
    }
    TAILQ_INSERT_HEAD(&pool->tenants, tenant, link);
    tenant->requests++;
    tenant->jobs++;
    pool->jobs++;
    job->store = caches_borrow(&pool->caches, job->request.cache_directory, job->request.cache_size);
    workspace_submit(tenant->workspace, job);
    return true;
}

void pool_cancel(Pool *pool, Job *job) {
    job->cancelled = true;
    Tenant *tenant;
    TAILQ_FOREACH (tenant, &pool->tenants, link) {
        if (workspace_withdraw(tenant->workspace, job)) deliver(pool, job);
    }
}
