// What the process writes to its log, which is its standard error, when the compiler is at fault.
#pragma once

#include <stddef.h>

enum { CRASH_STACK_SIZE = 256 << 10 };

// From now on a broken invariant or a fatal signal is logged with the work it stopped and a backtrace. `log` is the
// log's path, if it is a file of the server's own, which is then kept short; it and `build` must last.
void crash_start_logging(const char *build, const char *log);
// That path, or NULL.
const char *crash_log(void);
// Gives the calling thread CRASH_STACK_SIZE bytes on which to report an overflow of its own stack.
void crash_use_stack(void *stack);
