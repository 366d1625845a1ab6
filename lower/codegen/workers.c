#include "lower/codegen/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

// Some of LLVM's passes recurse as deep as a function is long. The pages are committed only when touched.
enum { STACK_SIZE = 256 << 20 };

// One call of workers_run.
typedef struct Job {
    const Tasks *tasks;
    const atomic_bool *cancelled;
    Arena *arena;
    size_t started;
    size_t running;
    bool is_queued;
    size_t failed_task;
    LowerResult result;
    TAILQ_ENTRY(Job) queue;
} Job;

struct Workers {
    pthread_mutex_t lock; // of all here, and of the jobs
    pthread_cond_t has_work;
    pthread_cond_t turn_changed; // a thread has begun or ended a task
    TAILQ_HEAD(, Job) queue;
    Arena arena;
    Array(Toolchain *) idle; // the last was used last, and has most in the processor's caches
    size_t context_bytes;
    bool is_stopping;
    unsigned busy_count;
    unsigned thread_count;
    pthread_t threads[];
};

static void dequeue(Workers *workers, Job *job) {
    if (job->is_queued) TAILQ_REMOVE(&workers->queue, job, queue);
    job->is_queued = false;
}

// The lock is held, except while the task runs. Jobs take turns, so that a small one does not wait for a large one.
static void run_next_task(Workers *workers, Job *job) {
    dequeue(workers, job);
    if (job->cancelled && atomic_load(job->cancelled)) {
        job->result = (LowerResult){.status = LOWER_CANCELLED};
        return;
    }
    size_t index = job->started++;
    job->is_queued = job->started < job->tasks->count;
    if (job->is_queued) TAILQ_INSERT_TAIL(&workers->queue, job, queue);
    job->running++;
    Toolchain *toolchain = workers->idle.count ? workers->idle.items[--workers->idle.count] : toolchain_create();
    toolchain_limit_context(toolchain, workers->context_bytes);
    pthread_mutex_unlock(&workers->lock);
    LowerResult result = toolchain_run(toolchain, job->tasks->items[index].run, job->tasks->items[index].context);
    pthread_mutex_lock(&workers->lock);
    job->running--;
    ARRAY_PUSH(&workers->arena, &workers->idle, toolchain);
    if (result.status != LOWER_OK && index < job->failed_task) {
        job->failed_task = index;
        job->result = result;
        job->result.text = text_copy(job->arena, result.text);
        dequeue(workers, job);
    }
}

static void *serve(void *context) {
    Workers *workers = context;
    pthread_mutex_lock(&workers->lock);
    while (!workers->is_stopping) {
        Job *job = TAILQ_FIRST(&workers->queue);
        if (!job) {
            pthread_cond_wait(&workers->has_work, &workers->lock);
            continue;
        }
        workers->busy_count++;
        pthread_cond_broadcast(&workers->turn_changed);
        run_next_task(workers, job);
        workers->busy_count--;
        pthread_cond_broadcast(&workers->turn_changed);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *workers_create(unsigned threads) {
    if (!threads) threads = 1;
    Workers *workers = heap_zeroed(1, sizeof *workers + threads * sizeof(pthread_t));
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->turn_changed, NULL);
    TAILQ_INIT(&workers->queue);
    workers->context_bytes = SIZE_MAX;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (; workers->thread_count < threads; workers->thread_count++) {
        if (pthread_create(&workers->threads[workers->thread_count], &attributes, serve, workers) != 0) break;
    }
    pthread_attr_destroy(&attributes);
    INVARIANT(workers->thread_count > 0);
    return workers;
}

void workers_destroy(Workers *workers) {
    pthread_mutex_lock(&workers->lock);
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (unsigned i = 0; i < workers->thread_count; i++) pthread_join(workers->threads[i], NULL);
    FOR_EACH (toolchain, workers->idle) toolchain_destroy(*toolchain);
    arena_free(&workers->arena);
    pthread_cond_destroy(&workers->turn_changed);
    pthread_cond_destroy(&workers->has_work);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

unsigned workers_count(const Workers *workers) {
    return workers->thread_count;
}

void workers_limit_memory(Workers *workers, size_t bytes) {
    pthread_mutex_lock(&workers->lock);
    workers->context_bytes = bytes / workers->thread_count;
    pthread_mutex_unlock(&workers->lock);
}

LowerResult workers_run(Workers *workers, const Tasks *tasks, const atomic_bool *cancelled, Arena *arena) {
    if (!tasks->count) return (LowerResult){.status = LOWER_OK};
    Job job = {.tasks = tasks, .cancelled = cancelled, .arena = arena, .is_queued = true, .failed_task = SIZE_MAX};
    pthread_mutex_lock(&workers->lock);
    TAILQ_INSERT_TAIL(&workers->queue, &job, queue);
    if (tasks->count == 1) {
        run_next_task(workers, &job);
    } else {
        pthread_cond_broadcast(&workers->has_work);
    }
    while (job.is_queued || job.running) {
        // Another job's tasks may take minutes, so one that has no thread goes on by itself.
        if (!job.running && workers->busy_count == workers->thread_count) {
            run_next_task(workers, &job);
        } else {
            pthread_cond_wait(&workers->turn_changed, &workers->lock);
        }
    }
    pthread_mutex_unlock(&workers->lock);
    return job.result;
}
