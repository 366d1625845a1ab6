// A pool of threads, each with its own Toolchain, that any number of threads can hand work to.
#pragma once

#include "lower/codegen/toolchain.h"

typedef struct Workers Workers;

typedef struct {
    ToolchainTask *run;
    void *context;
} Task;

typedef Array(Task) Tasks;

Workers *workers_create(unsigned threads);
void workers_destroy(Workers *workers);

// Starts the tasks in order, and waits for them. After a failure or a cancellation no more are started. The result has
// only a status and, in the arena, the text of the first task that failed; the tasks themselves may use the arena only
// if there is just one.
LowerResult workers_run(Workers *workers, const Tasks *tasks, const atomic_bool *cancelled, Arena *arena);
