// Checks of the compiler's own assumptions. A broken one is the compiler's fault, never the user's.
#pragma once

#include <stddef.h>

enum { INVARIANT_DESCRIPTION_SIZE = 640 };

// What a thread does about a broken invariant.
typedef struct {
    // Writes what the thread is working on, as a phrase such as "in the query q, for `main.F`".
    void (*describe_work)(void *context, char *phrase, size_t size);
    // Must not return. The description ends with that phrase, and lives until the thread's next failure.
    void (*abandon_work)(void *context, const char *description);
} InvariantHandler;

// Sets this thread's handler. With none (NULL), a broken invariant prints its description and aborts.
void invariant_set_handler(const InvariantHandler *handler, void *context);
// Has `log` called with each description before a handler gets it. Call it before there are other threads.
void invariant_set_log(void (*log)(const char *description));
// The phrase of this thread's handler; empty if it has none.
void invariant_describe_work(char *phrase, size_t size);

_Noreturn void invariant_fail(const char *file, int line, const char *what);

#define INVARIANT(condition) (__builtin_expect(!!(condition), 1) ? (void)0 : INVARIANT_FAIL(#condition))
#define INVARIANT_FAIL(what) invariant_fail(__FILE_NAME__, __LINE__, what)
