// Register types and hardware descriptions.
#include "queries/syntax/parser/items.h"

// The words of which a register, or one of its fields, may have at most one.
typedef struct {
    const char *name;
    const char *const *words;
} ModifierClass;

static const char *const bit_orders[] = {"lsb-first", "msb-first", NULL};
static const char *const byte_orders[] = {"little-endian", "big-endian", NULL};
static const char *const shadows[] = {"shadow", "noshadow", NULL};
static const char *const accesses[] = {"read-write",       "read-only",       "write-only",        "read-clear",
                                       "read-set",         "write-one-clear", "write-one-set",     "write-one-toggle",
                                       "write-zero-clear", "write-zero-set",  "write-zero-toggle", NULL};

static const ModifierClass of_register[] = {
    {"bit order", bit_orders}, {"byte order", byte_orders}, {"shadow mode", shadows}, {0}};
static const ModifierClass of_field[] = {{"access mode", accesses}, {"shadow mode", shadows}, {0}};

// Name {"-" Name}
static Text read_hyphenated(Parser *parser) {
    TextBuffer word = {.arena = parser->scratch};
    text_append(&word, parser_spelling(parser, parser_advance(parser)));
    while (parser_at(parser, TOKEN_MINUS) && parser->token[1].kind == TOKEN_NAME) {
        text_append(&word, parser_spelling(parser, parser_advance(parser)));
        text_append(&word, parser_spelling(parser, parser_advance(parser)));
    }
    return text_finish(&word);
}

static const ModifierClass *class_of(const ModifierClass *classes, Text word) {
    for (; classes->name; classes++) {
        for (const char *const *known = classes->words; *known; known++) {
            if (text_equal(word, text_of(*known))) return classes;
        }
    }
    return NULL;
}

static const char *list_words(Parser *parser, const ModifierClass *classes) {
    TextBuffer list = {.arena = parser->scratch};
    for (; classes->name; classes++) {
        for (const char *const *known = classes->words; *known; known++) {
            text_appendf(&list, "%s`%s`", list.size ? ", " : "the choices are ", *known);
        }
    }
    return text_finish(&list).bytes;
}

// RegMod = "lsb-first" | "msb-first" | "little-endian" | "big-endian" | Shadow
// Access = "read-write" | "read-only" | "write-only" | "read-clear" | "read-set"
//        | "write" "-" ("one"|"zero") "-" ("clear"|"set"|"toggle")
// Shadow = "shadow" | "noshadow"
static void parse_modifiers(Parser *parser, const ModifierClass *classes) {
    Mark list = builder_mark(parser);
    unsigned seen = 0;
    while (parser_at(parser, TOKEN_NAME) && !lookahead_is_label(parser->token)) {
        Mark mark = builder_mark(parser);
        const Token *first = parser->token;
        Text word = read_hyphenated(parser);
        const ModifierClass *class = class_of(classes, word);
        if (!class) {
            parser_report(parser, first, DIAG_DECLARATION_FORM, list_words(parser, classes), "unknown modifier `%.*s`",
                          TEXT_ARG(word));
            parser_halt(parser);
            break;
        }
        unsigned bit = 1U << (unsigned)(class - classes);
        if (seen & bit) parser_report(parser, first, DIAG_DECLARATION_FORM, NULL, "the %s is given twice", class->name);
        seen |= bit;
        builder_leaf(parser, mark, NODE_NAME, word);
        builder_finish(parser, mark, NODE_MODIFIER, 0);
    }
    builder_finish(parser, list, NODE_LIST, 0);
}

// RegField = (Name|"_") ":" (Bits [Unit] | Type) [Access] [Shadow]
static void parse_register_field(Parser *parser) {
    Mark mark = builder_mark(parser);
    parse_declared_name_or_blank(parser, "a field's name");
    parser_expect(parser, TOKEN_COLON);
    if (parser_at_word(parser, "bit")) {
        Mark bits = builder_mark(parser);
        parse_bits(parser);
        if (parser_at_on_line(parser, TOKEN_LESS)) parse_unit_of(parser, bits);
    } else {
        parse_type(parser);
    }
    parse_modifiers(parser, of_field);
    builder_push_blank(parser, NODE_ABSENT);
    builder_push_blank(parser, NODE_ABSENT);
    builder_finish(parser, mark, NODE_FIELD, 0);
}

// Register = "register" "[" Const "]" {RegMod} "{" [SepList(RegField)] "}"
void parse_register(Parser *parser, Item *item) {
    if (builder_top(parser)->node.count) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL, "a register type cannot be generic");
    }
    parser_advance(parser);
    Group brackets = parser_open(parser, TOKEN_OPEN_BRACKET);
    parse_expression(parser);
    parser_close(parser, &brackets);
    Pending width = builder_pop(parser);
    parse_modifiers(parser, of_register);
    Pending modifiers = builder_pop(parser);
    Mark fields = builder_mark(parser);
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACE); parser_next_member(parser, &group);) {
        parse_register_field(parser);
        parser_end_member(parser, &group, SEPARATOR_COMMA_OR_LINE);
    }
    builder_finish(parser, fields, NODE_LIST, 0);
    builder_push(parser, modifiers);
    builder_push(parser, width);
    parse_no_implements(parser);
    item_finish_header(parser, item, ITEM_REGISTER, 0);
}

static void parse_integers(Parser *parser) {
    Mark mark = builder_mark(parser);
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACKET); parser_next_element(parser, &group);) {
        if (parser_at(parser, TOKEN_INTEGER)) {
            builder_token(parser, NODE_INTEGER);
        } else {
            parse_missing(parser, "an integer", NULL);
        }
    }
    builder_finish(parser, mark, NODE_ARRAY, 0);
}

// HwValue = Int | String | "true" | "false" | Path | "[" [List(Int)] "]"
static void parse_hardware_value(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_INTEGER: builder_token(parser, NODE_INTEGER); break;
    case TOKEN_STRING: builder_token(parser, NODE_STRING); break;
    case TOKEN_TRUE: builder_token(parser, NODE_TRUE); break;
    case TOKEN_FALSE: builder_token(parser, NODE_FALSE); break;
    case TOKEN_OPEN_BRACKET: parse_integers(parser); break;
    default: parse_path(parser, "an integer, string, boolean, name or list of integers");
    }
}

// Hardware = "hardware" ("region"|"resource"|"endpoint") Name "{" List(Name ":" HwValue) "}"
void parse_hardware(Parser *parser, Item *item) {
    static const char *const categories[] = {"region", "resource", "endpoint", NULL};
    parser_advance(parser);
    if (!parser_at_any_word(parser, categories)) parser_expected(parser, "`region`, `resource` or `endpoint`", NULL);
    parse_name(parser, "a category");
    Pending category = builder_pop(parser);
    parse_declared_name(parser, "a name");
    builder_push_blank(parser, NODE_LIST);
    builder_push(parser, category);
    Mark entries = builder_mark(parser);
    for (Group group = parser_open_list(parser, TOKEN_OPEN_BRACE, "a property"); parser_next_member(parser, &group);) {
        parse_entry(parser, parse_hardware_value);
        parser_end_member(parser, &group, SEPARATOR_COMMA);
    }
    builder_finish(parser, entries, NODE_LIST, 0);
    item_finish_header(parser, item, ITEM_HARDWARE, 0);
}
