#include "client/exchange.h"

#include "client/last_words.h"
#include "client/progress.h"
#include "client/rendezvous.h"
#include "client/spawn.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum {
    OUTCOME_ANSWERED,
    OUTCOME_STOPPED,
    OUTCOME_REFUSED,
    OUTCOME_DIED,    // after it had read the request
    OUTCOME_UNHEARD, // it was already ending, or could not start, and never read the request
    OUTCOME_NO_SERVER,
} Outcome;

enum { READ_SIZE = 16 << 10 };

static bool send_request(Client *client, int connection, const char *build) {
    TextBuffer frame = {.arena = &client->arena};
    request_encode(&frame, &client->request, build);
    for (size_t sent = 0; sent < frame.size;) {
        ssize_t size = TEMP_FAILURE_RETRY(send(connection, frame.bytes + sent, frame.size - sent, MSG_NOSIGNAL));
        if (size < 0) return false;
        sent += (size_t)size;
    }
    return true;
}

// Returns what read does.
static ssize_t receive_more(int connection, TextBuffer *received) {
    char bytes[READ_SIZE];
    ssize_t size = TEMP_FAILURE_RETRY(read(connection, bytes, sizeof bytes));
    if (size > 0) text_append(received, (Text){bytes, (size_t)size});
    return size;
}

static Outcome receive_reply(Client *client, int connection, Progress *progress, Reply *reply) {
    for (size_t i = 0; i < COUNT_OF(reply->parts); i++) reply->parts[i] = (TextBuffer){.arena = &client->arena};
    TextBuffer received = {.arena = &client->arena};
    size_t taken = 0;
    ssize_t size;
    for (progress_wait(progress, connection); (size = receive_more(connection, &received)) > 0;
         progress_wait(progress, connection)) {
        Text pending = {received.bytes + taken, received.size - taken};
        Frame frame;
        FrameStatus status;
        while ((status = frame_take(&pending, &frame)) == FRAME_COMPLETE && frame.kind < FRAME_EXIT) {
            if (frame.kind == FRAME_PROGRESS) progress_describe(progress, frame.payload);
            text_append(&reply->parts[frame.kind], frame.payload);
        }
        taken = received.size - pending.size;
        if (status == FRAME_INCOMPLETE) continue;
        if (status == FRAME_COMPLETE && frame.kind == FRAME_STOPPED) return OUTCOME_STOPPED;
        if (status == FRAME_MALFORMED || frame.kind != FRAME_EXIT || frame.payload.size != 1) return OUTCOME_REFUSED;
        reply->status = (uint8_t)frame.payload.bytes[0];
        return OUTCOME_ANSWERED;
    }
    // A socket that is closed with unread bytes resets its peer.
    return size < 0 ? OUTCOME_UNHEARD : OUTCOME_DIED;
}

static Outcome converse(Client *client, const Installation *installation, int connection, Reply *reply) {
    bool sent = send_request(client, connection, installation->build);
    bool is_watched = client->request.terminal && !client->line.json_diagnostics;
    Progress progress = progress_start(is_watched ? command_info(client->line.command)->name : NULL);
    Outcome outcome = receive_reply(client, connection, &progress, reply);
    progress_erase(&progress);
    if (!sent && outcome == OUTCOME_DIED) outcome = OUTCOME_UNHEARD;
    if (client->line.command == COMMAND_STOP && outcome != OUTCOME_REFUSED) {
        // The server leaves this connection for its exit to close.
        TextBuffer ignored = {.arena = &client->arena};
        while (receive_more(connection, &ignored) > 0) ignored.size = 0;
        outcome = OUTCOME_NO_SERVER;
    }
    close(connection);
    return outcome;
}

static Outcome ask_private_server(Client *client, const Installation *installation, Reply *reply, Text *last_words) {
    int log = memfd_create("secd-log", MFD_CLOEXEC);
    int ends[2];
    if (log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot make a socket");
        return OUTCOME_NO_SERVER;
    }
    pid_t server = spawn_private_server(client, installation->server, ends[1], log);
    close(ends[1]);
    if (server < 0) return OUTCOME_NO_SERVER;
    Outcome outcome = converse(client, installation, ends[0], reply);
    waitpid(server, NULL, 0);
    *last_words = last_words_read(client, log, 0);
    close(log);
    return outcome;
}

// Each attempt looks for the installation anew, as a server also goes away when its program is replaced.
static Outcome attempt(Client *client, Reply *reply, Text *last_words) {
    Installation installation;
    if (!locations_find_installation(client, &installation)) return OUTCOME_NO_SERVER;
    client->request.library = installation.library;
    if (client->line.no_daemon) return ask_private_server(client, &installation, reply, last_words);
    unsigned traits = command_info(client->line.command)->traits;
    int connection = rendezvous_connect(client, &installation, traits & (TRAIT_COMPILES | TRAIT_FORMATS));
    // These are worth no server of their own, but one that runs must hear of them.
    if (connection < 0 && traits & TRAIT_TENDS && !client->diagnostics.count)
        return ask_private_server(client, &installation, reply, last_words);
    return connection < 0 ? OUTCOME_NO_SERVER : converse(client, &installation, connection, reply);
}

static void report(Client *client, Outcome outcome, Text last_words) {
    Arena *arena = &client->arena;
    Diagnostics *diagnostics = &client->diagnostics;
    switch (outcome) {
    case OUTCOME_ANSWERED: break;
    case OUTCOME_NO_SERVER:
        if (diagnostics->count || client->line.command == COMMAND_STOP) break;
        diagnostics_add_unplaced(arena, diagnostics, DIAG_SERVER_UNAVAILABLE, "no server is running");
        break;
    case OUTCOME_STOPPED:
        diagnostics_add_unplaced(arena, diagnostics, DIAG_SERVER_STOPPED, "the server was stopped before it answered");
        break;
    case OUTCOME_REFUSED:
        diagnostics_add_unplaced(arena, diagnostics, DIAG_SERVER_UNAVAILABLE, "secc and secd are of different builds");
        diagnostics_add_help(arena, diagnostics, "build or install both again");
        break;
    case OUTCOME_UNHEARD:
        diagnostics_add_unplaced(arena, diagnostics, DIAG_SERVER_UNAVAILABLE, "secd ended before it read the request");
        if (last_words.size) diagnostics_add_help(arena, diagnostics, "it wrote: %s", last_words.bytes);
        break;
    case OUTCOME_DIED: last_words_report(client, last_words); break;
    }
}

// A request that a server dies of is tried once more. One that no server read does not count towards that: a killed
// server's connections close before its listener does, so the first retry can reach what is left of it.
bool exchange_request(Client *client, Reply *reply) {
    enum { MOST_DEATHS = 2, MOST_ATTEMPTS = 5 };
    Outcome outcome = OUTCOME_NO_SERVER;
    Text last_words = TEXT("");
    off_t log_end = 0;
    for (int attempts = 0, deaths = 0; attempts < MOST_ATTEMPTS && deaths < MOST_DEATHS; attempts++) {
        outcome = attempt(client, reply, &last_words);
        bool lost = outcome == OUTCOME_DIED || outcome == OUTCOME_UNHEARD || outcome == OUTCOME_REFUSED;
        if (!lost || client->line.no_daemon) break;
        deaths += outcome != OUTCOME_UNHEARD;
        if (attempts) last_words = last_words_in_log(client, log_end);
        log_end = last_words_log_end(client);
    }
    report(client, outcome, last_words);
    return outcome == OUTCOME_ANSWERED;
}
