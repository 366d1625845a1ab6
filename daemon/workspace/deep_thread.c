#include "daemon/workspace/deep_thread.h"

#include "daemon/server/crash.h"

#include <errno.h>
#include <sys/mman.h>

enum {
    GUARD_SIZE = 1 << 20, // more than any frame, so that none can step over it
    KEPT_SIZE = 4 << 20,  // the top of the stack, which every request uses
};

static void *enter(void *argument) {
    DeepThread *thread = argument;
    crash_use_stack(thread->stack + thread->size);
    return thread->run(thread->argument);
}

static int create_on_stack(DeepThread *thread) {
    if (mprotect(thread->stack, GUARD_SIZE, PROT_NONE) != 0) return errno;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    int error = pthread_attr_setstack(&attributes, thread->stack + GUARD_SIZE, thread->size - GUARD_SIZE);
    if (!error) error = pthread_create(&thread->thread, &attributes, enter, thread);
    pthread_attr_destroy(&attributes);
    return error;
}

int deep_thread_start(DeepThread *thread, size_t stack_size, void *(*run)(void *), void *argument) {
    *thread = (DeepThread){.size = stack_size + GUARD_SIZE, .run = run, .argument = argument};
    thread->stack = mmap(NULL, thread->size + CRASH_STACK_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (thread->stack == MAP_FAILED) return errno;
    int error = create_on_stack(thread);
    if (error) munmap(thread->stack, thread->size + CRASH_STACK_SIZE);
    return error;
}

void deep_thread_trim(const DeepThread *thread) {
    madvise(thread->stack, thread->size - KEPT_SIZE, MADV_DONTNEED);
}

void deep_thread_join(DeepThread *thread) {
    pthread_join(thread->thread, NULL);
    munmap(thread->stack, thread->size + CRASH_STACK_SIZE);
}
