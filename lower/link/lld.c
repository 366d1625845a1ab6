#include "lower/link/lld.h"

#include "lower/link/archive.h"
#include "lower/link/command.h"
#include "lower/link/output.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANCELLATION_POLL_MILLISECONDS = 10 };

static LowerResult system_failure(const Link *link, char *const *command, int error) {
    return (LowerResult){.status = LOWER_TOOL_FAILED,
                         .text = text_format(link->arena, "cannot run %s: %s", command[0], strerror(error))};
}

static bool write_all(int descriptor, Text bytes) {
    while (bytes.size) {
        ssize_t written = write(descriptor, bytes.bytes, bytes.size);
        if (written < 0) return false;
        bytes = (Text){bytes.bytes + written, bytes.size - (size_t)written};
    }
    return true;
}

// Only the child ever opens the executable for writing. A descriptor of ours could be copied into another thread's
// child for a moment, and make running the program fail with ETXTBSY.
static int spawn(char *const *arguments, const char *path, int input, int messages, pid_t *child) {
    char *environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path ? path : "/dev/null",
                                     path ? O_WRONLY | O_CREAT | O_EXCL : O_WRONLY, S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes; // a group of its own, so that cancelling a driver ends its linker too
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    output_begin_spawning();
    int error = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environment);
    output_end_spawning();
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// False if the request was cancelled before the linker ended.
static bool read_messages(const Link *link, int descriptor, TextBuffer *messages) {
    while (!link->options->cancelled || !atomic_load(link->options->cancelled)) {
        struct pollfd readable = {.fd = descriptor, .events = POLLIN};
        if (poll(&readable, 1, CANCELLATION_POLL_MILLISECONDS) <= 0) continue;
        char bytes[BUFSIZ];
        ssize_t size = read(descriptor, bytes, sizeof bytes);
        if (size <= 0) return true;
        text_append(messages, (Text){bytes, (size_t)size});
    }
    return false;
}

static LowerResult await_tool(const Link *link, char *const *command, pid_t child, int descriptor) {
    TextBuffer messages = {.arena = link->arena};
    bool finished = read_messages(link, descriptor, &messages);
    if (!finished) kill(-child, SIGKILL);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return system_failure(link, command, errno);
    if (!finished) return (LowerResult){.status = LOWER_CANCELLED};
    if (WIFSIGNALED(status)) return link_explain_failure(link, text_of(strsignal(WTERMSIG(status))));
    return status ? link_explain_failure(link, text_finish(&messages)) : (LowerResult){.status = LOWER_OK};
}

static LowerResult run_on_descriptor(const Link *link, char *const *command, int input, const char *path) {
    int messages[2];
    if (pipe2(messages, O_CLOEXEC) != 0) return system_failure(link, command, errno);
    pid_t child = 0;
    int error = spawn(command, path, input, messages[1], &child);
    close(messages[1]);
    LowerResult result = error ? system_failure(link, command, error) : await_tool(link, command, child, messages[0]);
    close(messages[0]);
    return result;
}

LowerResult lld_run_tool(const Link *link, char *const *command, Text input, const char *path) {
    int file = memfd_create("secd-input", MFD_CLOEXEC);
    if (file < 0) return system_failure(link, command, errno);
    LowerResult result =
        write_all(file, input) ? run_on_descriptor(link, command, file, path) : system_failure(link, command, errno);
    close(file);
    return result;
}

// One archive in memory carries any number of units on one descriptor, and leaves nothing to clean up.
LowerResult lld_link(const Link *link, const char *path) {
    TextBuffer archive = {.arena = link->arena};
    text_append(&archive, TEXT(ARMAG));
    FOR_EACH (unit, link->units) archive_append_member(&archive, "unit.o/", cache_entry_bytes(unit->prepared));
    return lld_run_tool(link, link_command(link), text_finish(&archive), path);
}
