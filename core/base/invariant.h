// Checks of the compiler's own assumptions. A broken one is the compiler's fault, never the user's.
#pragma once

// Must not return. It receives a description that lives until the thread's next failure.
typedef void InvariantHandler(void *context, const char *description);

// Sets this thread's handler. With none (NULL), a broken invariant prints its description and aborts.
void invariant_set_handler(InvariantHandler *handler, void *context);

_Noreturn void invariant_fail(const char *file, int line, const char *what);

#define INVARIANT(condition) (__builtin_expect(!!(condition), 1) ? (void)0 : INVARIANT_FAIL(#condition))
#define INVARIANT_FAIL(what) invariant_fail(__FILE_NAME__, __LINE__, what)
