// secd: the compiler server. secc starts it, and hands it its socket.
#include "core/base/invariant.h"
#include "core/wire/launch.h"
#include "daemon/server/crash.h"
#include "daemon/server/server.h"
#include "daemon/worker/worker.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_IDLE_SECONDS = 3 * 60 * 60 };

// The linker's name for the start of this program's file, which is mapped with the rest.
extern const char program_start[] __asm__("__ehdr_start");

static uint64_t number_setting(const char *variable, uint64_t otherwise) {
    const char *value = getenv(variable);
    if (!value || !*value) return otherwise;
    if (!value[strspn(value, "0123456789")]) return strtoull(value, NULL, 10);
    fprintf(stderr, "secd: ignoring %s, which is not a whole number\n", variable);
    return otherwise;
}

// The limits of whoever started the server are not those of its other clients.
static void lift_soft_limits(void) {
    static const int RESOURCES[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_NPROC};
    for (size_t i = 0; i < COUNT_OF(RESOURCES); i++) {
        struct rlimit limit;
        if (getrlimit(RESOURCES[i], &limit) == 0)
            setrlimit(RESOURCES[i], &(struct rlimit){limit.rlim_max, limit.rlim_max});
    }
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--version") == 0) return puts("secd " SECD_VERSION) == EOF;
    bool shared = count == 3 && strcmp(arguments[1], LAUNCH_LISTEN) == 0;
    bool once = count == 2 && strcmp(arguments[1], LAUNCH_ONCE) == 0;
    bool works = count >= 3 && strcmp(arguments[1], LAUNCH_WORKER) == 0;
    if (!works && ((!shared && !once) || uv_guess_handle(LAUNCH_DESCRIPTOR) != UV_NAMED_PIPE)) {
        fputs("secd is the server of the Sec compiler. secc starts it when it is needed: see `secc help`.\n", stderr);
        return EXIT_FAILURE;
    }
    // Such a write fails with an error instead, which is reported.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); // if a worker inherited it ignored, the linker's status would be lost
    if (shared) lift_soft_limits();
    mode_t given_umask = umask(S_IRWXG | S_IRWXO); // each output gets its own caller's mode explicitly
    uv_disable_stdio_inheritance();

    Arena arena = {0};
    ServerSettings settings = {
        .build = launch_build_id(&arena, (Text){program_start, LAUNCH_PROGRAM_PREFIX}),
        .program = arguments[0],
        .idle_seconds = number_setting("SECD_IDLE", DEFAULT_IDLE_SECONDS),
        .memory_limit = number_setting("SECD_MEMORY", (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / 4),
    };
    INVARIANT(settings.build);
    crash_start_logging(settings.build, shared ? text_format(&arena, "%s/" LAUNCH_LOG, arguments[2]).bytes : NULL);
    if (works) {
        umask(given_umask);
        Words startup = {(const Word *)arguments + 3, (size_t)count - 3};
        worker_run(&(WorkerSettings){settings.build, arguments[2], startup, given_umask, settings.memory_limit});
    }
    if (shared) {
        settings.socket = text_format(&arena, "%s/%s", arguments[2], launch_socket_name(&arena, settings.build)).bytes;
    }
    server_run(&settings);
}
