// After a fatal signal no memory can be trusted, so the process only explains itself and dies. Its clients then retry.
#include "daemon/server/crash.h"

#include "core/base/array.h"
#include "core/base/invariant.h"
#include "core/wire/launch.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FRAMES = 48, LARGEST_LOG = 1 << 20, LAST_WORDS_SECONDS = 2 };

// Signals belong to the process, and so do these.
static const char *build_id;
static const char *log_path;

static void say(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void begin_entry(const char *kind) {
    struct stat log;
    if (log_path && fstat(STDERR_FILENO, &log) == 0 && log.st_size > LARGEST_LOG) (void)!ftruncate(STDERR_FILENO, 0);
    char heading[160];
    snprintf(heading, sizeof heading, "\nsecd " SECD_VERSION ", build %s, at Unix time %lld\n%s", build_id,
             (long long)time(NULL), kind);
    say(heading);
}

static void end_entry(void) {
    say("\n");
    void *frames[MOST_FRAMES];
    backtrace_symbols_fd(frames, backtrace(frames, MOST_FRAMES), STDERR_FILENO);
}

static void log_broken_invariant(const char *description) {
    begin_entry("invariant failure: ");
    say(description);
    end_entry();
}

// Naming the work allocates, and so may wait for a lock that this thread holds: the alarm then ends the process.
static void on_fatal_signal(int number) {
    alarm(LAST_WORDS_SECONDS);
    begin_entry(LAUNCH_CRASH_MARK);
    say(sigdescr_np(number));
    char work[INVARIANT_DESCRIPTION_SIZE];
    invariant_describe_work(work, sizeof work);
    if (*work) say(", ");
    say(work);
    end_entry();
    raise(number);
}

void crash_start_logging(const char *build, const char *log) {
    build_id = build;
    log_path = log;
    invariant_set_log(log_broken_invariant);
    // The first call loads the unwinder, which a signal handler must not do.
    backtrace(&(void *){0}, 1);
    static const int FATAL[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction ours = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(FATAL); i++) {
        // A sanitizer's handler says more, and stays.
        struct sigaction present;
        if (sigaction(FATAL[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL) sigaction(FATAL[i], &ours, NULL);
    }
}

const char *crash_log(void) {
    return log_path;
}

void crash_use_stack(void *stack) {
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = CRASH_STACK_SIZE}, NULL);
}
