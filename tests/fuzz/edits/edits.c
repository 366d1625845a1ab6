// Random edits. Most keep the syntax whole and many are taken back, or every request would stop at the parser.
#include "history.h"

#include <ctype.h>

// A file being edited, among copies of them all.
typedef struct {
    History *history;
    Arena *arena;
    SourceFiles files;
    size_t index;
    Text text;
} Draft;

Texts edit_split_lines(Arena *arena, Text text) {
    Texts lines = {0};
    for (const char *at = text.bytes, *end = at + text.size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        Text line = {at, (size_t)((newline ? newline + 1 : end) - at)};
        ARRAY_PUSH(arena, &lines, line);
        at += line.size;
    }
    return lines;
}

typedef enum { CLASS_NUMBER, CLASS_CAPITAL, CLASS_WORD, CLASS_OPERATOR, CLASS_OTHER } Class;

static Class class_of(char first) {
    if (isdigit(first)) return CLASS_NUMBER;
    if (isalpha(first) || first == '_') return isupper(first) ? CLASS_CAPITAL : CLASS_WORD;
    return first && strchr("+-*/%<>=!&|^", first) ? CLASS_OPERATOR : CLASS_OTHER;
}

static Texts split_tokens(Arena *arena, Text text) {
    Texts tokens = {0};
    for (const char *at = text.bytes, *end = at + text.size; at < end;) {
        const char *start = at++;
        Class class = class_of(*start);
        while (at < end && class < CLASS_OTHER &&
               (class == CLASS_OPERATOR ? class_of(*at) == class : class_of(*at) < CLASS_OPERATOR))
            at++;
        Text token = {start, (size_t)(at - start)};
        if (text_starts_with(token, TEXT("//"))) {
            while (at < end && *at != '\n') at++;
        } else if (!isspace(*start)) {
            ARRAY_PUSH(arena, &tokens, token);
        }
    }
    return tokens;
}

Texts edit_static_names(Arena *arena, Text text) {
    Texts names = {0};
    Texts lines = edit_split_lines(arena, text);
    FOR_EACH (line, lines) {
        if (!text_starts_with(*line, TEXT("let "))) continue;
        Texts tokens = split_tokens(arena, *line);
        if (tokens.count > 1) ARRAY_PUSH(arena, &names, tokens.items[1]);
    }
    return names;
}

static Text pick_among(Draft *draft, Texts parts) {
    return parts.count ? PICK(draft->history, parts) : (Text){draft->text.bytes, 0};
}

static Text pick_line(Draft *draft) {
    return pick_among(draft, edit_split_lines(draft->arena, draft->text));
}

// One that opens and closes no block.
static Text pick_statement(Draft *draft) {
    Texts statements = {0};
    Texts lines = edit_split_lines(draft->arena, draft->text);
    FOR_EACH (line, lines) {
        size_t opened = 0;
        for (size_t i = 0; i < line->size; i++) opened += (size_t)((line->bytes[i] == '{') - (line->bytes[i] == '}'));
        if (!opened && line->size > 1 && line->bytes[0] != '/' && line->bytes[0] != 'm')
            ARRAY_PUSH(draft->arena, &statements, *line);
    }
    return pick_among(draft, statements);
}

// From one line that starts with a keyword to the next.
static Text pick_declaration(Draft *draft) {
    Texts declarations = {0};
    Texts lines = edit_split_lines(draft->arena, draft->text);
    FOR_EACH (line, lines) {
        if (islower(line->bytes[0]) && !text_starts_with(*line, TEXT("module "))) {
            ARRAY_PUSH(draft->arena, &declarations, *line);
        } else if (declarations.count) {
            declarations.items[declarations.count - 1].size += line->size;
        }
    }
    return pick_among(draft, declarations);
}

static Text pick_token(Draft *draft, Class class) {
    Texts matching = {0};
    Texts tokens = split_tokens(draft->arena, draft->text);
    FOR_EACH (token, tokens) {
        if (class_of(token->bytes[0]) == class) ARRAY_PUSH(draft->arena, &matching, *token);
    }
    return pick_among(draft, matching);
}

// `part` lies in the draft's text.
static void replace(Draft *draft, Text part, Text replacement) {
    TextBuffer text = {.arena = draft->arena};
    size_t start = (size_t)(part.bytes - draft->text.bytes);
    text_append(&text, (Text){draft->text.bytes, start});
    text_append(&text, replacement);
    text_append(&text, (Text){part.bytes + part.size, draft->text.size - start - part.size});
    draft->text = draft->files.items[draft->index].text = text_finish(&text);
}

static void insert_before(Draft *draft, Text part, Text inserted) {
    replace(draft, (Text){part.bytes, 0}, inserted);
}

static void insert_comment(Draft *draft) {
    insert_before(draft, pick_line(draft), history_one_in(draft->history, 2) ? TEXT("// é\n") : TEXT("\n"));
}

static void indent_line(Draft *draft) {
    insert_before(draft, pick_statement(draft), TEXT("  "));
}

static void delete_line(Draft *draft) {
    replace(draft, pick_line(draft), TEXT(""));
}

static void delete_statement(Draft *draft) {
    replace(draft, pick_statement(draft), TEXT(""));
}

static void copy_statement(Draft *draft) {
    Text copied = pick_statement(draft);
    insert_before(draft, history_one_in(draft->history, 2) ? copied : pick_statement(draft), copied);
}

static void move_part(Draft *draft, Text (*pick)(Draft *)) {
    Text moved = pick(draft);
    replace(draft, moved, TEXT(""));
    insert_before(draft, pick(draft), moved);
}

static void move_statement(Draft *draft) {
    move_part(draft, pick_statement);
}

static void move_declaration(Draft *draft) {
    move_part(draft, pick_declaration);
}

static void delete_declaration(Draft *draft) {
    replace(draft, pick_declaration(draft), TEXT(""));
}

static void copy_declaration(Draft *draft) {
    Text copied = pick_declaration(draft);
    insert_before(draft, pick_declaration(draft), copied);
}

static void change_number(Draft *draft) {
    static const char *const NUMBERS[] = {
        "0", "1", "2", "3", "7", "64", "255", "256", "-1", "1.5", "9223372036854775807"};
    Text number = pick_token(draft, CLASS_NUMBER);
    if (number.size) replace(draft, number, text_of(PICK_FIXED(draft->history, NUMBERS)));
}

static void exchange_token(Draft *draft) {
    Class class = (Class)history_pick(draft->history, CLASS_OTHER);
    Text replacement = pick_token(draft, class);
    replace(draft, pick_token(draft, class), replacement);
}

static void exchange_name(Draft *draft) {
    Text replacement = pick_token(draft, CLASS_CAPITAL);
    replace(draft, pick_token(draft, CLASS_CAPITAL), replacement);
}

static void delete_token(Draft *draft) {
    replace(draft, pick_among(draft, split_tokens(draft->arena, draft->text)), TEXT(""));
}

static const char *sibling_path(Draft *draft) {
    const char *path = draft->files.items[draft->index].path;
    return text_format(draft->arena, "%.*s%c.sec", (int)(basename(path) - path), path,
                       "aenz"[history_pick(draft->history, 4)])
        .bytes;
}

static void move_to_new_file(Draft *draft) {
    TextBuffer text = {.arena = draft->arena};
    Texts lines = edit_split_lines(draft->arena, draft->text);
    FOR_EACH (line, lines) {
        if (text_starts_with(*line, TEXT("module ")) || text_starts_with(*line, TEXT("import ")))
            text_append(&text, *line);
    }
    Text moved = pick_declaration(draft);
    text_append(&text, moved);
    replace(draft, moved, TEXT(""));
    ARRAY_PUSH(draft->arena, &draft->files, (SourceFile){sibling_path(draft), text_finish(&text)});
}

static void delete_file(Draft *draft) {
    if (draft->files.count > 1) draft->files.items[draft->index] = draft->files.items[--draft->files.count];
}

// Or the directory that holds it, to a new name or back.
static void rename_file(Draft *draft) {
    History *history = draft->history;
    const char *path = draft->files.items[draft->index].path;
    int directory = (int)strcspn(path, "/");
    if (path[directory] && path[0] != '.' && history_one_in(history, 2)) {
        const char *name = text_format(draft->arena, "%.*s", directory, path).bytes;
        tree_rename(history, name, name[0] == '_' ? name + 1 : text_format(draft->arena, "_%s", name).bytes);
    } else {
        tree_rename(history, path, sibling_path(draft));
    }
    draft->files = history->files;
}

static void restore_everything(Draft *draft) {
    draft->files = draft->history->original;
}

#define EDIT(function, weight) {#function, function, weight}
static const struct {
    const char *name;
    void (*apply)(Draft *draft);
    size_t weight;
} EDITS[] = {
    EDIT(insert_comment, 7),     EDIT(indent_line, 2),      EDIT(delete_line, 2),      EDIT(delete_statement, 6),
    EDIT(copy_statement, 5),     EDIT(move_statement, 5),   EDIT(move_declaration, 4), EDIT(delete_declaration, 3),
    EDIT(copy_declaration, 2),   EDIT(change_number, 10),   EDIT(exchange_token, 9),   EDIT(exchange_name, 8),
    EDIT(delete_token, 2),       EDIT(move_to_new_file, 3), EDIT(delete_file, 2),      EDIT(rename_file, 2),
    EDIT(restore_everything, 2),
};

static bool is_as_accepted(const History *history) {
    if (history->files.count != history->accepted.count) return false;
    for (size_t i = 0; i < history->files.count; i++) {
        SourceFile now = history->files.items[i];
        SourceFile then = history->accepted.items[i];
        if (now.path != then.path || !text_equal(now.text, then.text)) return false;
    }
    return true;
}

void edit_randomly(History *history) {
    if (history->is_refused && !is_as_accepted(history) && !history_one_in(history, 3)) {
        text_append(&history->log, TEXT("take back what failed\n"));
        tree_store(history, history->accepted);
        return;
    }
    Draft draft = {history, &history->arena, tree_snapshot(history),
                   .index = history_pick(history, history->files.count)};
    draft.text = draft.files.items[draft.index].text;
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) total += EDITS[i].weight;
    size_t kind = 0;
    for (size_t ticket = history_pick(history, total); ticket >= EDITS[kind].weight; kind++)
        ticket -= EDITS[kind].weight;
    text_appendf(&history->log, "%s (%s)\n", EDITS[kind].name, draft.files.items[draft.index].path);
    EDITS[kind].apply(&draft);
    tree_store(history, draft.files);
}
