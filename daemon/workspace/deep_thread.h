// A thread with a stack of gigabytes, of which only the pages in use take memory.
#pragma once

#include <pthread.h>

typedef struct {
    pthread_t thread;
    char *stack; // its lowest address, where the guard is
    size_t size; // without the stack for crashes, which lies above
    void *(*run)(void *);
    void *argument;
} DeepThread;

// Returns 0 or an errno value.
int deep_thread_start(DeepThread *thread, size_t stack_size, void *(*run)(void *), void *argument);
// Gives back the pages that deep calls used and have returned from. Only the thread itself may call it.
void deep_thread_trim(const DeepThread *thread);
// Waits for the thread to end, and frees its stack.
void deep_thread_join(DeepThread *thread);
