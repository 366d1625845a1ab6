// Puts every request of an editor at every position of some files, whole and cut short there. None may crash or fail.
// usage: every-position LIBRARY STRIDE FILE...    With a stride of N, it takes every Nth position.
// Of a run of positions that no request can tell apart, as in a comment's text, only the two ends count.
#include "daemon/editor/documents.h"
#include "daemon/editor/features.h"
#include "daemon/editor/publishing.h"
#include "daemon/editor/uri.h"
#include "daemon/workspace/deep_thread.h"
#include "daemon/workspace/disk.h"
#include "queries/syntax/lexer/lexer.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    bool has_position; // if not, it is put once to each text
} METHODS[] = {
#define FEATURE(method, ask, reply) {method, (ask) != ASK_OUTLINE && (ask) != ASK_TOKENS},
#include "daemon/editor/features.def"
#undef FEATURE
    {"textDocument/formatting", false},
};

typedef struct {
    int count;
    char **arguments;
    Editor editor;
    size_t next; // bytes to the next position that is taken
    size_t requests;
    int failed;
} Sweep;

static void show(Editor *editor, const char *uri, Text text) {
    json_t *parameters =
        json_pack("{s:{s:s}, s:[{s:o}]}", "textDocument", "uri", uri, "contentChanges", "text", json_from_text(text));
    if (!documents_find_open(editor, uri)) documents_open(editor, parameters);
    documents_change(editor, parameters);
    json_decref(parameters);
}

static bool ask_all(Sweep *sweep, const char *uri, Position at, bool is_new_text) {
    Editor *editor = &sweep->editor;
    json_t *position = position_to_json(at);
    json_t *parameters = json_pack("{s:{s:s}, s:O, s:{s:O, s:o}, s:s}", "textDocument", "uri", uri, "position",
                                   position, "range", "start", position, "end", position, "newName", "Renamed");
    Context context = context_of(editor, documents_find(editor, uri));
    bool is_sound = true;
    for (size_t index = 0; index < COUNT_OF(METHODS); index++) {
        if (!METHODS[index].has_position && !is_new_text) continue;
        sweep->requests++;
        editor->error_code = 0;
        json_decref(features_answer_in(&context, METHODS[index].name, parameters));
        if (!editor->error_code || editor->error_code == LSP_REQUEST_FAILED) continue;
        printf("%s at %s:%u:%u: %s\n", METHODS[index].name, uri, at.line + 1, at.character + 1, editor->error.bytes);
        is_sound = false;
        break;
    }
    json_decref(parameters);
    editor_end_turn(editor);
    return is_sound;
}

static bool diagnoses(Editor *editor, const char *uri, Position at) {
    bool is_sound = publishing_run(editor);
    char *published = json_dumps(editor->published, 0);
    const char *failure = strstr(published, "internal error");
    if (failure) printf("diagnostics of %s, cut at %u:%u: %.200s\n", uri, at.line + 1, at.character + 1, failure);
    free(published);
    editor_end_turn(editor);
    return is_sound && !failure;
}

// For each byte and the end, whether it is indentation or plain text of a comment.
static const bool *find_filler(Arena *arena, Text text) {
    Interner interner = {0};
    LexedFile lexed = lex_file(&(ErrorLog){.interner = &interner, .arena = arena}, text);
    bool *is_filler = ARENA_NEW(arena, bool, text.size + 1);
    for (size_t offset = 0; offset < text.size; offset++)
        is_filler[offset] = isprint((unsigned char)text.bytes[offset]) && !strchr("/*", text.bytes[offset]);
    FOR_EACH (token, lexed.tokens) memset(is_filler + token->start, false, token->end - token->start);
    interner_free(&interner);
    return is_filler;
}

// The inside of a word is all one place, unless the text is cut there: that makes another word, and may make a keyword.
static bool is_like_the_last(Text text, const bool *is_filler, size_t offset, bool is_cut) {
    if (offset < 2) return false;
    const unsigned char *at = (const unsigned char *)text.bytes + offset;
    return (is_filler[offset - 1] && is_filler[offset]) ||
           (!is_cut && isalpha(at[-2]) && isalpha(at[-1]) && isalpha(at[0]));
}

static bool sweep_text(Sweep *sweep, const char *uri, Text text, const bool *is_filler, bool is_cut) {
    size_t stride = strtoul(sweep->arguments[2], NULL, 10);
    Position at = {0};
    bool is_new_text = true;
    show(&sweep->editor, uri, text);
    for (size_t offset = 0; offset <= text.size; offset++) {
        bool counts = !text_is_continuation(text.bytes[offset]) && !is_like_the_last(text, is_filler, offset, is_cut);
        if (counts && !sweep->next--) {
            sweep->next = stride - 1;
            if (is_cut) show(&sweep->editor, uri, (Text){text.bytes, offset});
            if (!ask_all(sweep, uri, at, is_new_text) || (is_cut && !diagnoses(&sweep->editor, uri, at))) return false;
            is_new_text = is_cut;
        }
        at = text.bytes[offset] == '\n' ? (Position){at.line + 1, 0} : (Position){at.line, at.character + 1};
    }
    return true;
}

static bool sweep_file(Sweep *sweep, const char *library, const char *name) {
    Arena arena = {0};
    char path[PATH_MAX];
    Text text;
    bool is_sound = realpath(name, path) && !disk_read_file(AT_FDCWD, path, &arena, &text);
    if (is_sound) {
        editor_init(&sweep->editor, library);
        sweep->editor.encoding = ENCODING_UTF8;
        sweep->editor.settings = json_pack("{s:i}", "cteSteps", 100000);
        text = text_copy(&arena, text);
        const char *uri = uri_from_path(&arena, path);
        const bool *is_filler = find_filler(&arena, text);
        is_sound = sweep_text(sweep, uri, text, is_filler, false) && sweep_text(sweep, uri, text, is_filler, true);
        editor_free(&sweep->editor);
    }
    if (!is_sound) printf("FAIL %s\n", name);
    arena_free(&arena);
    return is_sound;
}

static void *sweep_all(void *argument) {
    Sweep *sweep = argument;
    char library[PATH_MAX];
    if (!realpath(sweep->arguments[1], library)) return NULL;
    for (int index = 3; index < sweep->count; index++)
        sweep->failed += !sweep_file(sweep, library, sweep->arguments[index]);
    printf("%zu requests\n%d passed, %d failed\n", sweep->requests, sweep->count - 3 - sweep->failed, sweep->failed);
    return NULL;
}

int main(int count, char **arguments) {
    Sweep sweep = {.count = count, .arguments = arguments};
    DeepThread thread;
    if (count < 4 || deep_thread_start(&thread, COMPILER_STACK_SIZE, sweep_all, &sweep)) return EXIT_FAILURE;
    deep_thread_join(&thread);
    return sweep.failed || !sweep.requests;
}
