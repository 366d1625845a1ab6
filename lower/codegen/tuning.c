#include "lower/codegen/tuning.h"

#include "core/base/array.h"

#include <llvm-c/Support.h>
#include <pthread.h>

// The variable belongs to the process, and so do these.
static pthread_mutex_t entrance = PTHREAD_MUTEX_INITIALIZER; // held while waiting, so that neither kind starves
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t emptied = PTHREAD_COND_INITIALIZER;
static size_t users;
static bool is_tuned_for_wasm;

void tuning_enter(const Target *target) {
    bool is_wasm = target->system == SYSTEM_WASI;
    pthread_mutex_lock(&entrance);
    pthread_mutex_lock(&lock);
    if (is_wasm != is_tuned_for_wasm) {
        while (users) pthread_cond_wait(&emptied, &lock);
        const char *words[] = {"secd", is_wasm ? "-min-jump-table-entries=2" : "-min-jump-table-entries=4"};
        LLVMParseCommandLineOptions(COUNT_OF(words), words, "");
        is_tuned_for_wasm = is_wasm;
    }
    users++;
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&entrance);
}

void tuning_leave(void) {
    pthread_mutex_lock(&lock);
    if (!--users) pthread_cond_signal(&emptied);
    pthread_mutex_unlock(&lock);
}
