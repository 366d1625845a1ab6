// The state of one editor's session. Only the session's thread touches it, apart from the two flags.
#pragma once

#include "daemon/editor/positions.h"
#include "daemon/workspace/sources.h"
#include "queries/ide/ide.h"
#include "queries/plan/project/project.h"

#include <sys/queue.h>

typedef struct Document {
    LIST_ENTRY(Document) link;
    char *uri;  // as the editor spells it
    char *path; // absolute, with no link among its directories; the URI again if that names no file
    char *text;
    size_t size;
    json_int_t version;
    size_t changes_size; // of the messages that the client keeps beside an earlier text
    bool is_remembered;  // by the client, as it now is
    bool is_diagnosed;
} Document;

// A database of the editor's own: the disk, under the text of its open documents.
typedef struct Space {
    LIST_ENTRY(Space) link;
    struct Editor *editor;
    char *root;
    char *spelled_root; // by way of the links that the editor uses
    Db *db;
    Sources *sources;
    bool is_open; // its sources are, for the current turn
    bool is_broken;
    bool is_wanted; // by the last round of diagnostics, or since
} Space;

typedef enum { PHASE_NEW, PHASE_SERVING, PHASE_SHUT_DOWN, PHASE_EXITED } EditorPhase;

typedef struct Editor {
    const char *library;
    atomic_bool is_interrupted; // a message is waiting, so background work must give way
    atomic_bool is_impatient;   // an evaluation is holding up a request, or the editor has gone

    EditorPhase phase;
    int exit_status;
    Encoding encoding;
    json_t *initialization; // the parameters of `initialize`
    json_t *settings;
    json_t *published;       // by URI: the diagnostics that the editor has
    bool is_remembered;      // the five above are, by the client
    bool shows_stale_values; // an answer lacked a value, or the plan has changed, since the last round of diagnostics
    json_int_t last_request; // of those sent to the editor
    Arena lasting;
    Array(const char *) folders; // the real paths of those that the editor has open
    LIST_HEAD(, Document) documents;
    LIST_HEAD(, Space) spaces;

    // These last for one turn: a message, or a round of diagnostics.
    Arena arena;
    TextBuffer frames;
    json_int_t error_code; // of the request being answered; 0 if all is well
    Text error;
} Editor;

enum {
    LSP_PARSE_ERROR = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_METHOD_NOT_FOUND = -32601,
    LSP_INVALID_PARAMS = -32602,
    LSP_INTERNAL_ERROR = -32603,
    LSP_NOT_INITIALIZED = -32002,
    LSP_CANCELLED = -32800,
    LSP_REQUEST_FAILED = -32803,
};

void editor_init(Editor *editor, const char *library);
void editor_free(Editor *editor);
// Frees what the turn held, and the databases that are not worth keeping.
void editor_end_turn(Editor *editor);

// These release the message.
void editor_send(Editor *editor, json_t *message);
// Has the client keep a message under `key`, to send first to any server that takes this one's place. NULL removes it.
void editor_remember(Editor *editor, const char *key, json_t *message);
// Has it keep this one too, after those under `key`. Gives its size.
size_t editor_remember_more(Editor *editor, const char *key, json_t *message);
// Makes the request fail, and returns NULL.
json_t *editor_fail(Editor *editor, int code, const char *message);
// A member by its path, such as "textDocument.uri"; NULL if there is none.
json_t *json_at(const json_t *object, const char *path);
Text json_text(const json_t *string);
