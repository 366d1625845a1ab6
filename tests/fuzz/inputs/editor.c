// The input is what an editor sends in one session. If it starts with a brace it has a message on each line and no
// headers, since hardly any mutation of a body leaves its Content-Length true.
#include "confinement.h"
#include "target.h"
#include "trickle.h"

#include "core/wire/frame.h"
#include "daemon/editor/documents.h"
#include "daemon/editor/protocol.h"
#include "daemon/editor/publishing.h"

enum { MOST_STEPS = 20000 };

static Text frame_lines(Arena *arena, Text lines) {
    TextBuffer stream = {.arena = arena};
    while (lines.size) {
        Text line = target_take_until(&lines, '\n');
        text_appendf(&stream, "Content-Length: %zu\r\n\r\n", line.size);
        text_append(&stream, line);
    }
    return text_finish(&stream);
}

static void limit_steps(Editor *editor) {
    if (!json_is_object(editor->settings)) {
        json_decref(editor->settings);
        editor->settings = json_object();
    }
    json_object_set_new(editor->settings, "cteSteps", json_integer(MOST_STEPS));
}

// Returns how many responses the turn sent.
static size_t end_turn(Editor *editor) {
    protocol_remember(editor);
    Space *space;
    LIST_FOREACH (space, &editor->spaces, link) INVARIANT(!space->is_broken);
    size_t responses = 0;
    Text frames = text_finish(&editor->frames);
    for (Frame frame; frame_take(&frames, &frame) == FRAME_COMPLETE;) {
        if ((frame.kind != FRAME_OUTPUT && frame.kind != FRAME_MEMO) || !frame.payload.size) continue;
        Message sent;
        INVARIANT(message_take(&(MessageReader){0}, &frame.payload, &sent) && sent.body && !frame.payload.size);
        responses += json_at(sent.body, "result") || json_at(sent.body, "error");
        json_decref(sent.body);
    }
    editor_end_turn(editor);
    return responses;
}

static void handle(Editor *editor, Message message) {
    confine_message(&editor->arena, message.body);
    bool is_request = json_at(message.body, "id") && json_is_string(json_at(message.body, "method"));
    protocol_handle(editor, message, protocol_cancelled_id(message));
    limit_steps(editor);
    size_t responses = end_turn(editor);
    INVARIANT(responses <= 1 && (responses || !(is_request || message.fault)));
}

// Its databases outlive a session, as parsing the library for each would take most of the time.
static void begin_session(Editor *editor) {
    while (!LIST_EMPTY(&editor->documents)) {
        json_t *parameters = json_pack("{s:{s:s}}", "textDocument", "uri", LIST_FIRST(&editor->documents)->uri);
        documents_close(editor, parameters);
        json_decref(parameters);
    }
    Space *kept = LIST_FIRST(&editor->spaces);
    LIST_INIT(&editor->spaces);
    editor_free(editor);
    editor_init(editor, LIBRARY_ROOT);
    editor->spaces.lh_first = kept;
}

static void serve(Editor *editor, Text stream) {
    MessageReader whole = {0};
    MessageReader in_pieces = {0};
    for (Trickle trickle = {.to_come = stream}; trickle_more(&trickle);) {
        for (Message message, same; message_take(&in_pieces, &trickle.unread, &message);) {
            INVARIANT(message_take(&whole, &stream, &same) && same.fault == message.fault);
            INVARIANT(message.fault || json_equal(same.body, message.body));
            if (editor->phase != PHASE_EXITED) handle(editor, message);
            json_decref(message.body);
            json_decref(same.body);
        }
    }
    INVARIANT(!message_take(&whole, &stream, &(Message){0}));
    if (editor->phase != PHASE_SERVING) return;
    INVARIANT(publishing_run(editor));
    INVARIANT(end_turn(editor) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Editor editor;
    begin_session(&editor);
    Text input = {(const char *)data, size};
    Arena arena = {0};
    serve(&editor, text_starts_with(input, TEXT("{")) ? frame_lines(&arena, input) : input);
    arena_free(&arena);
    return 0;
}
