#include "client/relay.h"

#include "client/rendezvous.h"
#include "core/wire/frame.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

// A server that dies again and again is dying of what it is sent.
enum { READ_SIZE = 64 << 10, MOST_DEATHS = 5, FORGIVING_SECONDS = 10, LAST_WORDS_MILLISECONDS = 2000, NOT_ENDED = -1 };

// It owns its bytes.
typedef struct {
    Arena arena;
    TextBuffer text;
} Bytes;

typedef struct Memo {
    struct Memo *next;
    Bytes key;
    Bytes message;
} Memo;

typedef struct {
    Client *client;
    Memo *memos;     // in the order in which they were first made
    Bytes unsettled; // the editor's
    bool has_input;  // the editor has not closed its end
    int status;

    // These belong to one connection.
    int connection;
    Bytes unsent;
    Bytes received;
    size_t scanned;    // of `received`, in whole frames
    uint64_t position; // in the stream to the server, of `unsettled`
} Relay;

static void bytes_append(Bytes *bytes, Text text) {
    bytes->text.arena = &bytes->arena;
    text_append(&bytes->text, text);
}

static Text bytes_text(const Bytes *bytes) {
    return (Text){bytes->text.size ? bytes->text.bytes : "", bytes->text.size};
}

static void bytes_drop(Bytes *bytes, size_t size) {
    bytes->text.size -= size;
    if (size) memmove(bytes->text.bytes, bytes->text.bytes + size, bytes->text.size);
}

static void free_memo(Memo **link) {
    Memo *memo = *link;
    *link = memo->next;
    arena_free(&memo->key.arena);
    arena_free(&memo->message.arena);
    free(memo);
}

static void keep_memo(Relay *relay, Text key, Text message, bool replaces) {
    Memo **link = &relay->memos;
    while (*link && !text_equal(bytes_text(&(*link)->key), key)) link = &(*link)->next;
    if (!*link) {
        *link = heap_zeroed(1, sizeof **link);
        bytes_append(&(*link)->key, key);
    }
    if (replaces) (*link)->message.text.size = 0;
    bytes_append(&(*link)->message, message);
    if (!message.size) free_memo(link);
}

static uint64_t settled_by(Frame frame) {
    uint64_t settled = 0;
    if (frame.kind == FRAME_SETTLED && frame.payload.size == sizeof settled)
        memcpy(&settled, frame.payload.bytes, sizeof settled);
    return settled;
}

// A server that has read only some of the memos holds older texts than they do, so what it says waits for the rest.
static bool may_commit(const Relay *relay, Frame frame) {
    return frame.kind == FRAME_EXIT || (frame.kind == FRAME_SETTLED && settled_by(frame) >= relay->position);
}

// Acts on the frames of whole turns.
static void commit(Relay *relay, Text frames) {
    Bytes memo = {0};
    for (Frame frame; frame_take(&frames, &frame) == FRAME_COMPLETE;) {
        if (frame.kind == FRAME_OUTPUT) fwrite(frame.payload.bytes, 1, frame.payload.size, stdout);
        if (frame.kind == FRAME_ERRORS) fwrite(frame.payload.bytes, 1, frame.payload.size, stderr);
        if (frame.kind == FRAME_MEMO) bytes_append(&memo, frame.payload);
        if (frame.kind == FRAME_MEMO_KEY || frame.kind == FRAME_MEMO_TAIL) {
            keep_memo(relay, frame.payload, bytes_text(&memo), frame.kind == FRAME_MEMO_KEY);
            memo.text.size = 0;
        }
        if (frame.kind == FRAME_EXIT && frame.payload.size) relay->status = (uint8_t)frame.payload.bytes[0];
        uint64_t settled = settled_by(frame);
        if (settled <= relay->position) continue;
        bytes_drop(&relay->unsettled, settled - relay->position);
        relay->position = settled;
    }
    if (fflush(stdout) != 0) relay->status = EXIT_FAILURE;
    arena_free(&memo.arena);
}

// False when the server has gone.
static bool receive(Relay *relay) {
    char bytes[READ_SIZE];
    ssize_t size = TEMP_FAILURE_RETRY(read(relay->connection, bytes, sizeof bytes));
    if (size <= 0) return false;
    bytes_append(&relay->received, (Text){bytes, (size_t)size});
    Text all = bytes_text(&relay->received);
    Text rest = {all.bytes + relay->scanned, all.size - relay->scanned};
    size_t committed = 0;
    for (Frame frame; frame_take(&rest, &frame) == FRAME_COMPLETE;) {
        if (!may_commit(relay, frame)) continue;
        commit(relay, (Text){all.bytes + committed, all.size - rest.size - committed});
        committed = all.size - rest.size;
    }
    relay->scanned = all.size - rest.size - committed;
    bytes_drop(&relay->received, committed);
    return true;
}

static void read_editor(Relay *relay) {
    char bytes[READ_SIZE];
    ssize_t size = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes, sizeof bytes));
    relay->has_input = size > 0;
    if (size <= 0) return;
    bytes_append(&relay->unsettled, (Text){bytes, (size_t)size});
    bytes_append(&relay->unsent, (Text){bytes, (size_t)size});
}

static void send_some(Relay *relay) {
    Text unsent = bytes_text(&relay->unsent);
    ssize_t size = unsent.size ? send(relay->connection, unsent.bytes, unsent.size, MSG_NOSIGNAL | MSG_DONTWAIT) : 0;
    if (size > 0) bytes_drop(&relay->unsent, (size_t)size);
}

// Returns when the session is over, or the server has gone. An editor that closes its end still gets what it asked for.
static void carry(Relay *relay) {
    while (relay->status == NOT_ENDED) {
        send_some(relay);
        struct pollfd ends[] = {{relay->connection, (short)(POLLIN | (relay->unsent.text.size ? POLLOUT : 0)), 0},
                                {relay->has_input ? STDIN_FILENO : -1, POLLIN, 0}};
        int patience = relay->unsettled.text.size ? LAST_WORDS_MILLISECONDS : 100;
        if (!TEMP_FAILURE_RETRY(poll(ends, COUNT_OF(ends), relay->has_input ? -1 : patience)))
            relay->status = EXIT_FAILURE;
        if (ends[0].revents & ~POLLOUT && !receive(relay)) return;
        if (ends[1].revents) read_editor(relay);
    }
}

static bool connect_server(Relay *relay) {
    Client *client = relay->client;
    Installation installation;
    if (!locations_find_installation(client, &installation)) return false;
    client->request.library = installation.library;
    relay->connection = rendezvous_connect(client, &installation, true);
    relay->unsent.text.size = relay->received.text.size = relay->scanned = 0;
    relay->unsent.text.arena = &relay->unsent.arena;
    request_encode(&relay->unsent.text, &client->request, installation.build);
    size_t request_size = relay->unsent.text.size;
    for (const Memo *memo = relay->memos; memo; memo = memo->next)
        bytes_append(&relay->unsent, bytes_text(&memo->message));
    relay->position = relay->unsent.text.size - request_size;
    bytes_append(&relay->unsent, bytes_text(&relay->unsettled));
    return relay->connection >= 0;
}

// After `secc stop`, no server is started until the editor has more to say.
static bool was_stopped(const Relay *relay) {
    Text rest = bytes_text(&relay->received);
    Frame frame = {0};
    while (frame_take(&rest, &frame) == FRAME_COMPLETE && frame.kind != FRAME_STOPPED) continue;
    return frame.kind == FRAME_STOPPED;
}

int relay_run(Client *client) {
    Relay relay = {.client = client, .has_input = true, .status = NOT_ENDED};
    for (int deaths = 0; relay.status == NOT_ENDED && connect_server(&relay);) {
        time_t started = time(NULL);
        carry(&relay);
        close(relay.connection);
        if (relay.status == NOT_ENDED && was_stopped(&relay)) {
            if (!relay.unsettled.text.size) read_editor(&relay);
            if (!relay.has_input) break;
            continue;
        }
        deaths = time(NULL) - started > FORGIVING_SECONDS ? 1 : deaths + 1;
        if (relay.status != NOT_ENDED || deaths < MOST_DEATHS) continue;
        diagnostics_add_unplaced(&client->arena, &client->diagnostics, DIAG_INVARIANT_FAILURE,
                                 "the compiler keeps dying in this session");
        diagnostics_add_help(&client->arena, &client->diagnostics, "please report this, with the log `%s`",
                             locations_log(client));
        break;
    }
    while (relay.memos) free_memo(&relay.memos);
    arena_free(&relay.unsettled.arena);
    arena_free(&relay.unsent.arena);
    arena_free(&relay.received.arena);
    return relay.status == NOT_ENDED ? EXIT_FAILURE : relay.status;
}
