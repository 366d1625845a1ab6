#include "daemon/workspace/workspace.h"

#include "daemon/job/compile.h"
#include "daemon/project/clean.h"
#include "daemon/project/init.h"
#include "daemon/workspace/deep_thread.h"
#include "queries/history/history.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <uv.h>

enum { SECOND = 1000000000, LOOK_INTERVAL = SECOND / 40 };

enum { MANY_FUNCTIONS = 1000 }; // LLVM has then freed megabytes that are worth giving back

struct Workspace {
    WorkspaceHost host;
    DeepThread thread;
    atomic_size_t bytes_held;

    pthread_mutex_t lock; // guards the two fields after `changed`
    pthread_cond_t changed;
    JobQueue waiting;
    bool closing;

    // The thread's own; NULL until a job needs them.
    Db *db;
    Sources *sources;

    // Also the thread's own: the jobs of `secc watch` that wait for a change.
    JobQueue parked;
    uint64_t next_look;
    uint64_t revision_seen;
};

// False when the workspace closes. Gives no job if it is time to look for changes.
static bool wait_for_job(Workspace *workspace, Job **job) {
    pthread_mutex_lock(&workspace->lock);
    for (int late = 0; STAILQ_EMPTY(&workspace->waiting) && !workspace->closing && !late;) {
        struct timespec deadline = {(time_t)(workspace->next_look / SECOND), (long)(workspace->next_look % SECOND)};
        late = STAILQ_EMPTY(&workspace->parked)
                   ? pthread_cond_wait(&workspace->changed, &workspace->lock)
                   : pthread_cond_clockwait(&workspace->changed, &workspace->lock, CLOCK_MONOTONIC, &deadline);
    }
    *job = STAILQ_FIRST(&workspace->waiting);
    if (*job) STAILQ_REMOVE_HEAD(&workspace->waiting, link);
    bool is_open = *job || !workspace->closing;
    pthread_mutex_unlock(&workspace->lock);
    return is_open;
}

// A job goes back once the sources have changed and then stood still for one look, so that a file is not compiled
// half saved.
static void look_for_changes(Workspace *workspace) {
    workspace->next_look = uv_hrtime() + LOOK_INTERVAL;
    JobQueue jobs = STAILQ_HEAD_INITIALIZER(jobs);
    STAILQ_CONCAT(&jobs, &workspace->parked);
    uint64_t before = workspace->revision_seen;
    Job *job = STAILQ_FIRST(&jobs);
    if (workspace->db) sources_look(workspace->sources, workspace->db, job->root, job->request.library);
    workspace->revision_seen = workspace->db ? sources_revision(workspace->sources) : UINT64_MAX;
    while ((job = STAILQ_FIRST(&jobs))) {
        STAILQ_REMOVE_HEAD(&jobs, link);
        if (job->cancelled || (before > job->request.awaited_revision && before == workspace->revision_seen)) {
            job_conclude(job);
            workspace->host.deliver(workspace->host.context, job);
        } else {
            STAILQ_INSERT_TAIL(&workspace->parked, job, link);
        }
    }
}

static void drop_database(Workspace *workspace) {
    if (!workspace->db) return;
    compiler_destroy(workspace->db);
    sources_destroy(workspace->sources);
    workspace->db = NULL;
    workspace->sources = NULL;
    workspace->bytes_held = 0;
    malloc_trim(0);
}

static void tend(Workspace *workspace, Job *job) {
    if (job->line.command == COMMAND_INIT) {
        init_project(job);
    } else {
        clean_workspace(job);
        lower_forget_outputs(workspace->host.backend);
        drop_database(workspace);
    }
    job_conclude(job);
    workspace->host.deliver(workspace->host.context, job);
}

static void free_idle_plans(Workspace *workspace, Job *job) {
    Db *db = workspace->db;
    job->has_freed_plans = false;
    while (compiler_bytes_held(db) > workspace->host.memory_limit && history_forget_idle_plan(db))
        job->has_freed_plans = true;
}

static void serve(Workspace *workspace, Job *job) {
    if (job->request.awaited_revision) {
        STAILQ_INSERT_TAIL(&workspace->parked, job, link);
        return;
    }
    if (command_info(job->line.command)->traits & TRAIT_TENDS) {
        tend(workspace, job);
        return;
    }
    if (!workspace->db) {
        workspace->sources = sources_create(!job->line.no_daemon);
        if (job->is_action) sources_keep_absent_files(workspace->sources);
        workspace->db = compiler_create(sources_host(workspace->sources));
    }
    bool sound = job->cancelled || compile_job(job, workspace->db, workspace->sources, workspace->host.backend);
    if (sound) free_idle_plans(workspace, job);
    bool was_large = job->has_freed_plans || uv_hrtime() - job->started > SECOND / 10;
    workspace->bytes_held = sound ? compiler_bytes_held(workspace->db) : 0;
    bool compiled_much = job->counters.counts[COUNTER_FUNCTIONS_COMPILED] >= MANY_FUNCTIONS;
    workspace->host.deliver(workspace->host.context, job);

    // The client is not kept waiting for these.
    if (compiled_much) malloc_trim(0);
    if (!sound || compiler_is_mostly_garbage(workspace->db)) drop_database(workspace);
    if (was_large) malloc_trim(0);
    deep_thread_trim(&workspace->thread);
}

static void *serve_all(void *argument) {
    Workspace *workspace = argument;
    for (Job *job; wait_for_job(workspace, &job);) {
        if (job) serve(workspace, job);
        if (!STAILQ_EMPTY(&workspace->parked) && uv_hrtime() >= workspace->next_look) look_for_changes(workspace);
    }
    drop_database(workspace);
    return NULL;
}

Workspace *workspace_create(WorkspaceHost host) {
    Workspace *workspace = heap_alloc(sizeof *workspace);
    *workspace = (Workspace){.host = host, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&workspace->waiting);
    STAILQ_INIT(&workspace->parked);
    int error = deep_thread_start(&workspace->thread, COMPILER_STACK_SIZE, serve_all, workspace);
    if (!error) return workspace;
    free(workspace);
    errno = error;
    return NULL;
}

void workspace_destroy(Workspace *workspace) {
    pthread_mutex_lock(&workspace->lock);
    workspace->closing = true;
    pthread_cond_signal(&workspace->changed);
    pthread_mutex_unlock(&workspace->lock);
    deep_thread_join(&workspace->thread);
    free(workspace);
}

void workspace_submit(Workspace *workspace, Job *job) {
    pthread_mutex_lock(&workspace->lock);
    STAILQ_INSERT_TAIL(&workspace->waiting, job, link);
    pthread_mutex_unlock(&workspace->lock);
    pthread_cond_signal(&workspace->changed);
}

bool workspace_withdraw(Workspace *workspace, Job *job) {
    pthread_mutex_lock(&workspace->lock);
    Job *waiting = STAILQ_FIRST(&workspace->waiting);
    while (waiting && waiting != job) waiting = STAILQ_NEXT(waiting, link);
    if (waiting) STAILQ_REMOVE(&workspace->waiting, job, Job, link);
    pthread_mutex_unlock(&workspace->lock);
    return waiting;
}

size_t workspace_bytes_held(const Workspace *workspace) {
    return workspace->bytes_held;
}
