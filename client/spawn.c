#include "client/spawn.h"

#include "core/wire/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// The server's own settings, and those of the loader and of instrumented builds. The rest comes with each request.
static char **server_environment(Client *client) {
    static const char *const KEPT[] = {"SECD_MEMORY=",  "SECD_IDLE=",     "LD_LIBRARY_PATH=", "ASAN_OPTIONS=",
                                       "LSAN_OPTIONS=", "UBSAN_OPTIONS=", "TSAN_OPTIONS=",    "LLVM_PROFILE_FILE="};
    Array(char *) kept = {0};
    for (char **entry = environ; *entry; entry++) {
        for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
            if (text_starts_with(text_of(*entry), text_of(KEPT[i]))) ARRAY_PUSH(&client->arena, &kept, *entry);
        }
    }
    ARRAY_PUSH(&client->arena, &kept, NULL);
    return kept.items;
}

// Returns 0 or an errno value.
static int spawn(Client *client, const char *const arguments[], int socket, int log, short flags, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, LAUNCH_DESCRIPTOR);
    posix_spawn_file_actions_addclosefrom_np(&actions, LAUNCH_DESCRIPTOR + 1);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, "/");

    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    int error =
        posix_spawn(child, arguments[0], &actions, &attributes, (char *const *)arguments, server_environment(client));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool spawn_shared_server(Client *client, const char *program, const char *directory, int listener, int log) {
    // A go-between starts it and exits, as `run` turns this process into a program that expects no children.
    pid_t child = fork();
    if (child == 0) {
        const char *arguments[] = {program, LAUNCH_LISTEN, directory, NULL};
        _exit(spawn(client, arguments, listener, log, POSIX_SPAWN_SETSID, &child));
    }
    if (child > 0) {
        int status = 0;
        waitpid(child, &status, 0);
        if (status == 0) return true;
        errno = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    }
    return client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot start `%s`", program);
}

pid_t spawn_private_server(Client *client, const char *program, int connection, int log) {
    pid_t child;
    const char *arguments[] = {program, LAUNCH_ONCE, NULL};
    errno = spawn(client, arguments, connection, log, 0, &child);
    if (!errno) return child;
    client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot start `%s`", program);
    return -1;
}
