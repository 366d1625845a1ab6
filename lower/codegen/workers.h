// A pool of threads and of Toolchains, that any number of threads can hand work to.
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
unsigned workers_count(const Workers *workers);
// For what all MLIR contexts together keep between tasks.
void workers_limit_memory(Workers *workers, size_t bytes);

// Starts the tasks in order, and waits for them. After a failure or a cancellation no more are started. The result has
// only a status and, in the arena, the text of the first task that failed; the tasks themselves may use the arena only
// if there is just one. That one runs on the calling thread, which spares an edit two wake-ups, and so do any that
// would wait for other callers' tasks. Its stack must be deep enough for LLVM.
LowerResult workers_run(Workers *workers, const Tasks *tasks, const atomic_bool *cancelled, Arena *arena);
