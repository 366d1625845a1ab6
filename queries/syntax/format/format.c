#include "queries/syntax/format/format.h"

#include "queries/syntax/format/arrange.h"

static bool trees_equal(Tree left, Tree right) {
    return text_equal((Text){(const char *)left.items, left.count * sizeof(Node)},
                      (Text){(const char *)right.items, right.count * sizeof(Node)});
}

static bool files_equal(const ParsedFile *left, const ParsedFile *right) {
    if (left->items.count != right->items.count || left->errors.count != right->errors.count) return false;
    for (size_t index = 0; index < left->items.count; index++) {
        const ParsedItem *one = &left->items.items[index];
        const ParsedItem *other = &right->items.items[index];
        if (one->parent != other->parent || !trees_equal(one->header.tree, other->header.tree) ||
            !trees_equal(one->body.tree, other->body.tree))
            return false;
    }
    return true;
}

// That of the first line.
static Text line_break_of(Text source, const ParsedFile *parsed) {
    if (parsed->line_starts.count < 2) return TEXT("\n");
    Text line = {source.bytes, parsed->line_starts.items[1]};
    return text_ends_with(line, TEXT("\r\n")) ? TEXT("\r\n") : (Text){line.bytes + line.size - 1, 1};
}

// Puts a TOKEN_END before the first token, so that looking back needs no check.
static LexedFile with_sentinel(Arena *arena, LexedFile lexed) {
    Token *tokens = ARENA_NEW(arena, Token, lexed.tokens.count + 1);
    lexed.tokens.items = memcpy(tokens + 1, lexed.tokens.items, lexed.tokens.count * sizeof *tokens);
    return lexed;
}

static Text format_parsed(Arena *arena, Interner *interner, Text source, const ParsedFile *parsed, FormatStyle style) {
    ErrorLog log = {.interner = interner, .arena = arena};
    LexedFile lexed = with_sentinel(arena, lex_file(&log, source));
    Lines lines = arrange_lines(arena, source, &lexed, roles_find(arena, &lexed, parsed));
    TextBuffer out = {.arena = arena};
    text_append(&out, (Text){source.bytes, parsed->line_starts.items[0]});
    lines_print(&out, &lines, style, line_break_of(source, parsed));
    return text_finish(&out);
}

Formatted format_source(Arena *arena, Text path, Text source, FormatStyle style) {
    Interner interner = {0};
    Formatted formatted = {0};
    ParsedFile parsed = parse_file(&interner, arena, source);
    Place file = {.path = path, .source = source, .line_starts = {parsed.line_starts.items, parsed.line_starts.count}};
    formatted.original = file;
    FOR_EACH (error, parsed.errors)
        ARRAY_PUSH(arena, &formatted.diagnostics, syntax_error_diagnostic(&interner, arena, error, file));
    if (!parsed.errors.count) {
        Text text = format_parsed(arena, &interner, source, &parsed, style);
        ParsedFile reparsed = parse_file(&interner, arena, text);
        if (files_equal(&parsed, &reparsed)) {
            formatted.text = text;
        } else {
            diagnostics_add_unplaced(
                arena, &formatted.diagnostics, DIAG_INVARIANT_FAILURE,
                "internal error: formatting would change the meaning of `%.*s`, so it is left as it is",
                TEXT_ARG(path));
        }
    }
    interner_free(&interner);
    return formatted;
}
