#include "daemon/editor/protocol.h"

#include "daemon/editor/documents.h"
#include "daemon/editor/features.h"
#include "daemon/editor/uri.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>

#define RESUME "$/secd/resume"

static const char *const ENCODINGS[] = {
    [ENCODING_UTF16] = "utf-16", [ENCODING_UTF8] = "utf-8", [ENCODING_UTF32] = "utf-32"};

// The editor lists them in the order that it prefers.
static Encoding choose_encoding(const json_t *offered) {
    for (size_t index = 0; index < json_array_size(offered); index++) {
        for (Encoding encoding = 0; encoding < COUNT_OF(ENCODINGS); encoding++) {
            if (text_equal(json_text(json_array_get(offered, index)), text_of(ENCODINGS[encoding]))) return encoding;
        }
    }
    return ENCODING_UTF16;
}

// They may stand under `sec`, or bare.
static void take_settings(Editor *editor, json_t *settings) {
    if (!json_is_object(settings)) return;
    json_decref(editor->settings);
    editor->settings = json_incref(json_at(settings, "sec") ? json_at(settings, "sec") : settings);
    editor->is_remembered = false;
}

static bool is_gone(const json_t *process) {
    json_int_t id = json_integer_value(process);
    return id > 0 && id <= INT32_MAX && kill((pid_t)id, 0) != 0 && errno == ESRCH;
}

static void add_folder(Editor *editor, const json_t *uri) {
    const char *path = uri_to_path(&editor->arena, json_text(uri).bytes);
    char real[PATH_MAX];
    if (path)
        ARRAY_PUSH(&editor->lasting, &editor->folders,
                   text_copy(&editor->lasting, text_of(realpath(path, real) ? real : path)).bytes);
}

static void begin(Editor *editor, json_t *initialization) {
    editor->phase = PHASE_SERVING;
    editor->is_remembered = false;
    editor->initialization = json_is_object(initialization) ? json_incref(initialization) : json_object();
    editor->encoding = choose_encoding(json_at(initialization, "capabilities.general.positionEncodings"));
    add_folder(editor, json_at(initialization, "rootUri"));
    const json_t *folders = json_at(initialization, "workspaceFolders");
    for (size_t index = 0; index < json_array_size(folders); index++)
        add_folder(editor, json_at(json_array_get(folders, index), "uri"));
}

static json_t *initialize(Editor *editor, json_t *parameters) {
    if (editor->phase != PHASE_NEW)
        return editor_fail(editor, LSP_INVALID_REQUEST, "the session is already initialized");
    begin(editor, parameters);
    take_settings(editor, json_at(parameters, "initializationOptions"));
    // An editor in another container has a number that means nothing here.
    if (is_gone(json_at(parameters, "processId"))) json_object_del(parameters, "processId");
    json_t *capabilities = features_capabilities();
    json_object_set_new(capabilities, "positionEncoding", json_string(ENCODINGS[editor->encoding]));
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name", "secd", "version",
                     SECD_VERSION);
}

bool protocol_is_orphaned(const Editor *editor) {
    return is_gone(json_at(editor->initialization, "processId"));
}

void protocol_remember(Editor *editor) {
    if (!editor->is_remembered) {
        json_t *published = json_object();
        const char *uri;
        json_t *diagnostics;
        json_object_foreach(editor->published, uri, diagnostics) json_object_set_new(published, uri, json_null());
        editor_remember(editor, "",
                        json_pack("{s:s, s:{s:O, s:O?, s:o, s:b}}", "method", RESUME, "params", "initialization",
                                  editor->initialization, "settings", editor->settings, "published", published,
                                  "shutDown", editor->phase >= PHASE_SHUT_DOWN));
    }
    editor->is_remembered = true;
    documents_remember(editor);
}

static void resume(Editor *editor, const json_t *state) {
    begin(editor, json_at(state, "initialization"));
    take_settings(editor, json_at(state, "settings"));
    json_object_update(editor->published, json_at(state, "published"));
    if (json_is_true(json_at(state, "shutDown"))) editor->phase = PHASE_SHUT_DOWN;
}

static void notify(Editor *editor, const char *method, const json_t *parameters) {
    if (strcmp(method, "exit") == 0) {
        editor->exit_status = editor->phase != PHASE_SHUT_DOWN;
        editor->phase = PHASE_EXITED;
    }
    if (editor->phase == PHASE_NEW && strcmp(method, RESUME) == 0) resume(editor, parameters);
    if (editor->phase != PHASE_SERVING) return;
    if (strcmp(method, "textDocument/didOpen") == 0) documents_open(editor, parameters);
    if (strcmp(method, "textDocument/didChange") == 0) documents_change(editor, parameters);
    if (strcmp(method, "textDocument/didClose") == 0) documents_close(editor, parameters);
    if (strcmp(method, "workspace/didChangeConfiguration") == 0) {
        take_settings(editor, json_at(parameters, "settings"));
        editor->shows_stale_values = true;
    }
}

static json_t *answer(Editor *editor, const char *method, json_t *parameters) {
    if (editor->phase == PHASE_SHUT_DOWN)
        return editor_fail(editor, LSP_INVALID_REQUEST, "the session has been shut down");
    if (strcmp(method, "initialize") == 0) return initialize(editor, parameters);
    if (editor->phase == PHASE_NEW)
        return editor_fail(editor, LSP_NOT_INITIALIZED, "the first request must be `initialize`");
    if (strcmp(method, "shutdown") != 0) return features_answer(editor, method, parameters);
    editor->phase = PHASE_SHUT_DOWN;
    editor->is_remembered = false;
    return NULL;
}

static void respond(Editor *editor, json_t *id, json_t *result) {
    json_t *response = json_pack("{s:O?}", "id", id);
    if (editor->error_code) {
        json_object_set_new(
            response, "error",
            json_pack("{s:I, s:o}", "code", editor->error_code, "message", json_from_text(editor->error)));
    } else {
        json_object_set_new(response, "result", result ? result : json_null());
    }
    editor->error_code = 0;
    editor_send(editor, response);
}

void protocol_handle(Editor *editor, Message message, bool is_cancelled) {
    json_t *id = json_at(message.body, "id");
    const char *method = json_string_value(json_at(message.body, "method"));
    bool has_valid_id = json_is_integer(id) || json_is_string(id);
    if (message.fault) {
        respond(editor, NULL, editor_fail(editor, LSP_PARSE_ERROR, message.fault));
    } else if (!method && (json_at(message.body, "result") || json_at(message.body, "error"))) {
        // The editor's response to a refresh needs nothing.
    } else if (!method || (id && !has_valid_id)) {
        respond(editor, has_valid_id ? id : NULL,
                editor_fail(editor, LSP_INVALID_REQUEST, "the message is no request, notification or response"));
    } else if (!id) {
        notify(editor, method, json_at(message.body, "params"));
    } else if (is_cancelled) {
        respond(editor, id, editor_fail(editor, LSP_CANCELLED, "the request was cancelled"));
    } else {
        respond(editor, id, answer(editor, method, json_at(message.body, "params")));
    }
}

const json_t *protocol_cancelled_id(Message message) {
    bool cancels = text_equal(json_text(json_at(message.body, "method")), TEXT("$/cancelRequest"));
    return cancels ? json_at(message.body, "params.id") : NULL;
}
