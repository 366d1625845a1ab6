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

enum { CANCELLATION_POLL_MILLISECONDS = 10, LIST_DESCRIPTOR = 3, PIPE_SIZE = 1 << 16 };

static LowerResult system_failure(const Link *link, char *const *command, int error) {
    return (LowerResult){.status = LOWER_TOOL_FAILED,
                         .text = text_format(link->arena, "cannot run %s: %s", command[0], strerror(error))};
}

// A tool writes to a pipe and never to a file: LLD does not notice that a write to its standard output has failed.
typedef struct {
    FILE *input, *list, *messages; // in memory
    int output[2];
} Streams;

static FILE *file_in_memory(Text bytes) {
    FILE *file = fdopen(memfd_create("secd-tool", MFD_CLOEXEC), "w+");
    if (!file || ((!bytes.size || fwrite(bytes.bytes, bytes.size, 1, file)) && fflush(file) == 0)) return file;
    fclose(file);
    return NULL;
}

static bool open_streams(Streams *streams, Text input, Text list) {
    *streams = (Streams){.output = {-1, -1}};
    streams->input = file_in_memory(input);
    streams->list = file_in_memory(list);
    streams->messages = file_in_memory((Text){0});
    return streams->input && streams->list && streams->messages && pipe2(streams->output, O_CLOEXEC) == 0;
}

static void close_streams(const Streams *streams) {
    FILE *files[] = {streams->input, streams->list, streams->messages};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i]) fclose(files[i]);
    }
    if (streams->output[0] >= 0) close(streams->output[0]);
}

static int spawn(char *const *arguments, const Streams *streams, pid_t *child) {
    char *environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(streams->input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, streams->output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(streams->messages), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(streams->list), LIST_DESCRIPTOR);
    posix_spawn_file_actions_addclosefrom_np(&actions, LIST_DESCRIPTOR + 1);
    posix_spawnattr_t attributes; // a group of its own, so that cancelling a driver ends its linker too
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    output_begin_spawning();
    int error = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environment);
    output_end_spawning();
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(streams->output[1]);
    return error;
}

// False if the request was cancelled before the end.
static bool read_to_end(const Link *link, int descriptor, Text *bytes) {
    TextBuffer buffer = {.arena = link->arena};
    while (!link->options->cancelled || !atomic_load(link->options->cancelled)) {
        struct pollfd readable = {.fd = descriptor, .events = POLLIN};
        if (poll(&readable, 1, CANCELLATION_POLL_MILLISECONDS) <= 0) continue;
        char block[PIPE_SIZE];
        ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block));
        if (size <= 0) {
            *bytes = text_finish(&buffer);
            return true;
        }
        text_append(&buffer, (Text){block, (size_t)size});
    }
    return false;
}

static LowerResult await_tool(const Link *link, char *const *command, pid_t child, Streams *streams, Text *output) {
    bool finished = read_to_end(link, streams->output[0], output);
    if (!finished) kill(-child, SIGKILL);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return system_failure(link, command, errno);
    if (finished && !status) return (LowerResult){.status = LOWER_OK};
    Text messages;
    lseek(fileno(streams->messages), 0, SEEK_SET);
    if (!finished || !read_to_end(link, fileno(streams->messages), &messages))
        return (LowerResult){.status = LOWER_CANCELLED};
    return link_explain_failure(link, WIFSIGNALED(status) ? text_of(strsignal(WTERMSIG(status))) : messages);
}

LowerResult lld_run_tool(const Link *link, char *const *command, Text input, Text list, Text *output) {
    Streams streams;
    pid_t child = 0;
    int error = open_streams(&streams, input, list) ? spawn(command, &streams, &child) : errno;
    LowerResult result =
        child ? await_tool(link, command, child, &streams, output) : system_failure(link, command, error);
    close_streams(&streams);
    return result;
}

// One archive in memory carries any number of units on one descriptor, and leaves nothing to clean up.
LowerResult lld_link(const Link *link, Text *linked) {
    TextBuffer archive = {.arena = link->arena};
    text_append(&archive, TEXT(ARMAG));
    FOR_EACH (unit, link->units) archive_append_member(&archive, "unit.o/", cache_entry_bytes(unit->prepared));
    return lld_run_tool(link, link_command(link), text_finish(&archive), (Text){0}, linked);
}
