// The threads that all builds share.
#include "lower/codegen/workers.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <semaphore.h>

typedef struct {
    Workers *workers;
    sem_t has_begun;
    sem_t may_end;
} LongBuild;

static void run_twice(Workers *workers, Task task) {
    Arena arena = {0};
    Tasks tasks = {0};
    for (int i = 0; i < 2; i++) ARRAY_PUSH(&arena, &tasks, task);
    workers_run(workers, &tasks, NULL, &arena);
    arena_free(&arena);
}

static void linger(Toolchain *toolchain, void *context) {
    (void)toolchain;
    LongBuild *build = context;
    sem_post(&build->has_begun);
    sem_wait(&build->may_end);
}

static void *build_at_length(void *context) {
    run_twice(((LongBuild *)context)->workers, (Task){linger, context});
    return NULL;
}

static void count(Toolchain *toolchain, void *counter) {
    (void)toolchain;
    ++*(int *)counter;
}

Test(workers, a_build_does_not_wait_for_one_that_has_every_thread, .timeout = 120) {
    LongBuild build = {.workers = workers_create(1)};
    cr_assert(sem_init(&build.has_begun, false, 0) == 0 && sem_init(&build.may_end, false, 0) == 0);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, build_at_length, &build), 0);
    sem_wait(&build.has_begun);
    int tasks_run = 0;
    run_twice(build.workers, (Task){count, &tasks_run});
    cr_assert_eq(tasks_run, 2);
    for (int i = 0; i < 2; i++) sem_post(&build.may_end);
    pthread_join(thread, NULL);
    workers_destroy(build.workers);
}
