#include "daemon/editor/editor.h"

#include "core/wire/frame.h"
#include "daemon/editor/documents.h"
#include "daemon/editor/messages.h"
#include "daemon/editor/spaces.h"

void editor_init(Editor *editor, const char *library) {
    *editor =
        (Editor){.library = library, .published = json_object(), .is_remembered = true, .frames.arena = &editor->arena};
}

void editor_free(Editor *editor) {
    spaces_drop_all(editor);
    documents_drop_all(editor);
    json_decref(editor->initialization);
    json_decref(editor->settings);
    json_decref(editor->published);
    arena_free(&editor->lasting);
    arena_free(&editor->arena);
}

void editor_end_turn(Editor *editor) {
    spaces_close(editor);
    arena_free(&editor->arena);
    editor->frames = (TextBuffer){.arena = &editor->arena};
}

void editor_send(Editor *editor, json_t *message) {
    TextBuffer text = {.arena = &editor->arena};
    message_append(&text, message);
    frame_append(&editor->frames, FRAME_OUTPUT, text_finish(&text));
}

static size_t send_memo(Editor *editor, FrameKind kind, const char *key, json_t *message) {
    TextBuffer text = {.arena = &editor->arena};
    if (message) message_append(&text, message);
    frame_append(&editor->frames, FRAME_MEMO, text_finish(&text));
    frame_append(&editor->frames, kind, text_of(key));
    return text.size;
}

void editor_remember(Editor *editor, const char *key, json_t *message) {
    send_memo(editor, FRAME_MEMO_KEY, key, message);
}

size_t editor_remember_more(Editor *editor, const char *key, json_t *message) {
    return send_memo(editor, FRAME_MEMO_TAIL, key, message);
}

json_t *editor_fail(Editor *editor, int code, const char *message) {
    editor->error_code = code;
    editor->error = text_copy(&editor->arena, text_of(message));
    return NULL;
}

json_t *json_at(const json_t *object, const char *path) {
    for (;;) {
        size_t size = strcspn(path, ".");
        json_t *member = json_object_getn(object, path, size);
        if (!member || !path[size]) return member;
        object = member;
        path += size + 1;
    }
}

Text json_text(const json_t *string) {
    return json_is_string(string) ? (Text){json_string_value(string), json_string_length(string)} : TEXT("");
}
