#include "queries/syntax/parser/items.h"
#include "queries/syntax/parser/stretches.h"

typedef struct {
    uint32_t start;
    size_t end;
    void (*rule)(Parser *);
} Part;

static ParsedFile parse_with(Interner *interner, Arena *arena, Text source, Part part) {
    if (!source.size) source = TEXT("");
    Arena scratch = {0};
    ErrorLog log = {.interner = interner, .arena = &scratch};
    LexedFile lexed = lex_part(&log, source, part.start, part.end);
    Parser parser = {.source = source,
                     .log = &log,
                     .scratch = &scratch,
                     .arena = arena,
                     .token = lexed.tokens.items,
                     .member_start = lexed.tokens.items,
                     .start = part.start,
                     .is_tangled = lexed.is_tangled,
                     .lexer_errors = log.errors.count,
                     .paste_budget = PASTED_NODES_PER_FILE + lexed.tokens.count * PASTED_NODES_PER_TOKEN};
    for (size_t index = 0; index < TOKEN_LOOKAHEAD; index++) parser.halt_tokens[index].flags = TOKEN_STARTS_LINE;
    part.rule(&parser);

    ParsedFile file = {
        .items = {arena_copy(arena, parser.items.items, parser.items.count * sizeof(ParsedItem)), parser.items.count},
        .line_starts = {arena_copy(arena, lexed.line_starts.items, lexed.line_starts.count * sizeof(uint32_t)),
                        lexed.line_starts.count},
    };
    file.stretches = stretches_finish(&parser, (uint32_t)part.end);
    error_log_finish(&log, arena, &file);
    arena_free(&scratch);
    return file;
}

ParsedFile parse_file(Interner *interner, Arena *arena, Text source) {
    return parse_file_part(interner, arena, source, 0, source.size);
}

ParsedFile parse_file_part(Interner *interner, Arena *arena, Text source, uint32_t start, size_t end) {
    return parse_with(interner, arena, source, (Part){start, end, parse_items});
}

static void parse_whole_expression(Parser *parser) {
    parse_expression(parser);
    if (!parser_at(parser, TOKEN_END)) parser_expected(parser, "the end of the expression", NULL);
}

static void parse_whole_type(Parser *parser) {
    parse_type(parser);
    if (!parser_at(parser, TOKEN_END)) parser_expected(parser, "the end of the type", NULL);
}

static void parse_lone_item(Parser *parser, void (*body)(Parser *)) {
    Item item = item_begin(parser, NO_ITEM);
    builder_push_blank(parser, NODE_LIST);
    builder_push_blank(parser, NODE_ABSENT);
    builder_push_blank(parser, NODE_LIST);
    item_finish_with_body(parser, &item, ITEM_EXPRESSION, 0, body);
}

static void parse_expression_item(Parser *parser) {
    parse_lone_item(parser, parse_whole_expression);
}

static void parse_type_item(Parser *parser) {
    parse_lone_item(parser, parse_whole_type);
}

ParsedFile parse_expression_text(Interner *interner, Arena *arena, Text source) {
    return parse_with(interner, arena, source, (Part){0, source.size, parse_expression_item});
}

ParsedFile parse_type_text(Interner *interner, Arena *arena, Text source) {
    return parse_with(interner, arena, source, (Part){0, source.size, parse_type_item});
}
