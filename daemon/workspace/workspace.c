#include "daemon/workspace/workspace.h"

#include "daemon/job/compile.h"
#include "daemon/project/clean.h"
#include "daemon/project/init.h"
#include "daemon/workspace/deep_thread.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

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
};

// NULL when the workspace closes.
static Job *wait_for_job(Workspace *workspace) {
    pthread_mutex_lock(&workspace->lock);
    while (STAILQ_EMPTY(&workspace->waiting) && !workspace->closing) {
        pthread_cond_wait(&workspace->changed, &workspace->lock);
    }
    Job *job = STAILQ_FIRST(&workspace->waiting);
    if (job) STAILQ_REMOVE_HEAD(&workspace->waiting, link);
    pthread_mutex_unlock(&workspace->lock);
    return job;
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

static void serve(Workspace *workspace, Job *job) {
    if (command_info(job->line.command)->traits & TRAIT_TENDS) {
        tend(workspace, job);
        return;
    }
    if (!workspace->db) {
        workspace->sources = sources_create(!job->line.no_daemon);
        workspace->db = compiler_create(sources_host(workspace->sources));
    }
    bool sound = job->cancelled || compile_job(job, workspace->db, workspace->sources, workspace->host.backend);
    workspace->bytes_held = sound ? compiler_bytes_held(workspace->db) : 0;
    bool compiled_much = job->counters.counts[COUNTER_FUNCTIONS_COMPILED] >= MANY_FUNCTIONS;
    workspace->host.deliver(workspace->host.context, job);

    // The client is not kept waiting for these.
    if (compiled_much) malloc_trim(0);
    if (!sound || compiler_is_mostly_garbage(workspace->db)) drop_database(workspace);
    deep_thread_trim(&workspace->thread);
}

static void *serve_all(void *argument) {
    Workspace *workspace = argument;
    for (Job *job; (job = wait_for_job(workspace));) serve(workspace, job);
    drop_database(workspace);
    return NULL;
}

Workspace *workspace_create(WorkspaceHost host) {
    Workspace *workspace = heap_alloc(sizeof *workspace);
    *workspace = (Workspace){.host = host, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&workspace->waiting);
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

size_t workspace_bytes_held(const Workspace *workspace) {
    return workspace->bytes_held;
}
