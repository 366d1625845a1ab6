#include "client/watch.h"

#include "core/base/hash.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RETRY_MILLISECONDS = 300, GRACE_MILLISECONDS = 2000 };

// The child shows the reply, and for `run` and `test` becomes the program, which must not outlive the watch.
static pid_t start_showing(Client *client, Round round, Reply *reply) {
    pid_t parent = getpid();
    pid_t child = fork();
    if (child != 0) return child;
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) _exit(EXIT_FAILURE);
    _exit(round.show(client, reply, true));
}

static void finish_showing(pid_t child, bool is_program) {
    if (is_program) {
        int ended = pidfd_open(child, 0);
        kill(child, SIGTERM);
        poll(&(struct pollfd){.fd = ended, .events = POLLIN}, 1, GRACE_MILLISECONDS);
        kill(child, SIGKILL);
        if (ended >= 0) close(ended);
    }
    waitpid(child, NULL, 0);
}

// Without a revision there is nothing that the server could watch, such as when the input is missing.
static bool await_change(Client *client, Round round, uint64_t revision) {
    if (!revision) return poll(NULL, 0, RETRY_MILLISECONDS) == 0 || errno == EINTR;
    client->request.awaited_revision = revision;
    client->request.terminal = false;
    Reply ignored;
    return round.ask(client, &ignored);
}

// `shown` names the last failure that had no revision, so that it is shown once however long it lasts.
static bool go_round(Client *client, Round round, uint64_t *shown) {
    Reply reply = {0};
    if (!round.ask(client, &reply)) return false;
    uint64_t revision = strtoull(text_finish(&reply.parts[FRAME_REVISION]).bytes, NULL, 10);
    Text errors = text_finish(&reply.parts[FRAME_ERRORS]);
    uint64_t failure = revision ? 0 : hash_bytes(errors.bytes, strcspn(errors.bytes, "\n"), 0) | 1;
    if (failure && failure == *shown) return await_change(client, round, revision);
    *shown = failure;
    pid_t child = start_showing(client, round, &reply);
    if (child < 0) return client_fail(client, DIAG_CANNOT_RUN, "cannot start a process");
    bool has_changed = await_change(client, round, revision);
    finish_showing(child, reply.parts[FRAME_PROGRAM].size > 0);
    return has_changed;
}

int watch_repeat(const Client *client, Round round) {
    for (uint64_t shown = 0;;) {
        // Each round has memory of its own, as a watch may last for days.
        Client turn = {.line = client->line, .request = client->request};
        bool goes_on = go_round(&turn, round, &shown);
        int status = goes_on ? 0 : round.show(&turn, &(Reply){0}, false);
        arena_free(&turn.arena);
        if (!goes_on) return status;
        if (client->request.terminal && !client->line.json_diagnostics && !shown) fputs("\n", stderr);
    }
}
