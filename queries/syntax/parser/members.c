// Interfaces, `impl` blocks and their members.
#include "queries/syntax/parser/items.h"

// Implements = "implements" Type {"," Type}, as a list that may be empty
static void parse_implements(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (parser_accept(parser, TOKEN_IMPLEMENTS)) {
        do parse_type(parser);
        while (parser_accept(parser, TOKEN_COMMA));
    }
    builder_finish(parser, mark, NODE_LIST, 0);
}

void parse_no_implements(Parser *parser) {
    if (!parser_at(parser, TOKEN_IMPLEMENTS)) return;
    parser_report(parser, parser->token, DIAG_DECLARATION_FORM, "write `impl Type implements Interface { ... }`",
                  "conformance belongs on the type's `impl`, not on its declaration");
    Mark mark = builder_mark(parser);
    parse_implements(parser);
    builder_drop(parser, mark);
}

// A member of an interface has no attributes.
static Item begin_member(Parser *parser, const Item *parent, ItemPlace place) {
    Item item = item_begin(parser, parent->index);
    if (place == PLACE_INTERFACE && parser_at(parser, TOKEN_AT)) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL,
                      "a member of an interface cannot have attributes");
    }
    parse_attributes(parser);
    return item;
}

// Accessor = {Attr} ( "get" | "set" Name | "try" "set" Name Type ) Block
// IfAccess = "get" | "set" Name | "try" "set" Name [Type]
static void parse_accessor(Parser *parser, const Item *property, ItemPlace place) {
    Item item = begin_member(parser, property, place);
    void (*body)(Parser *) = place == PLACE_INTERFACE ? NULL : parse_block;
    bool is_fallible = parser_accept(parser, TOKEN_TRY);
    bool is_getter = !is_fallible && parser_at(parser, TOKEN_GET);
    if (!is_getter && !parser_at_word(parser, "set")) {
        item_abandon(parser, &item, is_fallible ? "`set`" : "`get`, `set` or `try set`", NULL);
        return;
    }
    parse_word(parser);
    builder_push_blank(parser, NODE_LIST);
    if (is_getter) {
        item_finish_with_body(parser, &item, ITEM_GETTER, 0, body);
        return;
    }
    parse_declared_name(parser, "a name for the new value");
    const Token *next = parser->token;
    bool at_next_setter = parser_at_word(parser, "set") && next[1].kind == TOKEN_NAME;
    if (is_fallible && body && !lookahead_starts_type(next)) {
        parse_missing(parser, "the type of the setter's error", "write it like `try set value RangeError { ... }`");
    } else if (is_fallible && (body || (!token_starts_line(next) && lookahead_starts_type(next) && !at_next_setter))) {
        parse_type(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    item_finish_with_body(parser, &item, ITEM_SETTER, is_fallible ? NODE_FALLIBLE : 0, body);
}

// Property = ["static"] "property" Name ":" Type "{" Accessor {Accessor} "}"
static void parse_property(Parser *parser, Item *item, ItemPlace place) {
    unsigned flags = parser_accept(parser, TOKEN_STATIC) ? NODE_STATIC : 0;
    parser_advance(parser);
    parse_declared_name(parser, "a property's name");
    builder_push_blank(parser, NODE_LIST);
    parser_expect(parser, TOKEN_COLON);
    parse_type(parser);
    Group group = parser_open_list(parser, TOKEN_OPEN_BRACE, "`get`, `set` or `try set`");
    item_finish_header(parser, item, ITEM_PROPERTY, flags);
    while (parser_next_member(parser, &group)) parse_accessor(parser, item, place);
    item_finish_members(parser, item);
}

// "event" Name "[" Type "]" in an interface, "event" Name "using" Name in an impl
static void parse_event(Parser *parser, Item *item, ItemPlace place) {
    parser_advance(parser);
    parse_declared_name(parser, "an event's name");
    builder_push_blank(parser, NODE_LIST);
    if (place == PLACE_INTERFACE) {
        Group group = parser_open(parser, TOKEN_OPEN_BRACKET);
        parse_type(parser);
        parser_close(parser, &group);
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
        if (!parser_accept_word(parser, "using")) parser_expected(parser, "`using`", NULL);
        parse_name(parser, "the field that stores the event");
    }
    item_finish_header(parser, item, ITEM_EVENT, 0);
}

static const Token *after_static(const Parser *parser) {
    return parser->token + parser_at(parser, TOKEN_STATIC);
}

static bool at_method(const Parser *parser) {
    const Token *token = after_static(parser);
    if (token == parser->token && (token->kind == TOKEN_MUT || token->kind == TOKEN_ARROW)) token++;
    return token->kind == TOKEN_FN || (token->kind == TOKEN_UNSAFE && token[1].kind == TOKEN_FN);
}

// The members that an interface and an impl both have.
static bool parse_common_member(Parser *parser, Item *item, ItemPlace place) {
    if (at_method(parser)) {
        parse_function(parser, item, place);
    } else if (after_static(parser)->kind == TOKEN_PROPERTY) {
        parse_property(parser, item, place);
    } else if (parser_at_word(parser, "event") && parser->token[1].kind == TOKEN_NAME) {
        parse_event(parser, item, place);
    } else if (parser_at(parser, TOKEN_TYPE)) {
        parse_type_declaration(parser, item);
    } else if (parser_at(parser, TOKEN_ENUM)) {
        parse_enum_declaration(parser, item);
    } else {
        return false;
    }
    return true;
}

// Interface = "interface" Name [Generics] [Implements] "{" {IfMember} "}"
// IfMember  = ["mut"|"static"] ["unsafe"] "fn" Signature | Property | Event | TypeDecl | EnumDecl
void parse_interface(Parser *parser, Item *item) {
    parser_advance(parser);
    parse_declared_name(parser, "an interface's name");
    parse_generics(parser, false);
    parse_implements(parser);
    Group group = parser_open(parser, TOKEN_OPEN_BRACE);
    item_finish_header(parser, item, ITEM_INTERFACE, 0);
    while (parser_next_member(parser, &group)) {
        Item member = begin_member(parser, item, PLACE_INTERFACE);
        if (!parse_common_member(parser, &member, PLACE_INTERFACE)) {
            item_abandon(parser, &member, "a function, property, event or type", NULL);
        }
    }
    item_finish_members(parser, item);
}

// The tokens from here up to `end`, with one space wherever any stood, so that a comment is no part of it.
static void push_line_text(Parser *parser, const Token *end) {
    TextBuffer text = {.arena = parser->scratch};
    for (const Token *token = parser->token; token < end; token++) {
        if (text.size && token->start != token[-1].end) text_append(&text, TEXT(" "));
        text_append(&text, parser_spelling(parser, token));
    }
    Node node = {.kind = NODE_STRING, .text = symbol_intern(parser->log->interner, text_finish(&text))};
    builder_push(parser, (Pending){node, {parser->token->start, end[-1].end, parser->token->start}});
}

// Reads the tokens up to `end`, leaving a fragment if they are exactly one expression. If not, that is no error.
static bool try_line_expression(Parser *parser, Token *end, Fragment *expression) {
    size_t error_count = parser->log->errors.count;
    size_t mistakes = parser->mistakes;
    bool limit_reported = parser->limit_reported;
    uint8_t end_kind = end->kind;
    end->kind = TOKEN_END;
    Mark mark = builder_mark(parser);
    parse_expression(parser);
    bool parsed = parser->token == end && parser->mistakes == mistakes;
    *expression = builder_cut(parser, mark);
    end->kind = end_kind;
    parser->log->errors.count = error_count;
    parser->mistakes = mistakes;
    parser->limit_reported = limit_reported;
    parser->halted_at = NULL;
    parser->token = end;
    parser->previous_end = end[-1].end;
    return parsed;
}

// Whether every bracket from here up to `end` is closed before it.
static bool is_self_contained(const Parser *parser, const Token *end) {
    for (const Token *token = parser->token; token < end; token++) {
        if ((token->flags & TOKEN_IS_UNPAIRED) || token_skip(token) > end) return false;
    }
    return true;
}

// UnitKey ":" rest-of-line
static void parse_unit_key(Parser *parser, Item *item, const Group *group) {
    static const char *const keys[] = {"LongName", "Symbol",  "BaseUnit",  "Status",    "Dimension",
                                       "Kind",     "Scale",   "System",    "Transform", "Offset",
                                       "Origin",   "LogBase", "LogFactor", "Reference", NULL};
    if (!parser_at_any_word(parser, keys)) {
        item_abandon(parser, item, "a unit's metadata key",
                     "the keys are `LongName`, `Symbol`, `BaseUnit`, `Status`, `Dimension`, `Kind`, `Scale`, `System`, "
                     "`Transform`, `Offset`, `Origin`, `LogBase`, `LogFactor` and `Reference`");
        return;
    }
    builder_token(parser, NODE_NAME);
    builder_push_blank(parser, NODE_LIST);
    parser_advance(parser);
    Token *end = parser->token;
    while (end < group->end && !token_starts_line(end)) end++;
    if (end == parser->token || !is_self_contained(parser, end)) {
        item_abandon(parser, item, "a value that is complete on this line", NULL);
        return;
    }
    push_line_text(parser, end);
    Fragment expression;
    bool is_expression = try_line_expression(parser, end, &expression);
    item_finish_header(parser, item, ITEM_UNIT_KEY, is_expression ? NODE_HAS_BODY : 0);
    if (!is_expression) return;
    builder_paste(parser, &expression);
    item_finish_body(parser, item);
}

// In `impl <U>`: UnitKey ":" rest-of-line | ["static"] Func
static void parse_unit_member(Parser *parser, Item *item, const Group *group) {
    if (at_method(parser)) {
        parse_function(parser, item, PLACE_IMPL);
    } else if (lookahead_is_label(parser->token)) {
        parse_unit_key(parser, item, group);
    } else {
        item_abandon(parser, item, "a unit's metadata or a function", NULL);
    }
}

// Member = ["static"] (Func | Property | Let) | "init" Params [Type] Block | "free" Block | Event
//        | TypeDecl | EnumDecl | UnitDecl | "impl" Type "{" { {Attr} Member } "}"
static void parse_member(Parser *parser, Item *item) {
    if (parse_common_member(parser, item, PLACE_IMPL)) return;
    if (after_static(parser)->kind == TOKEN_LET) {
        parse_binding_items(parser, item);
    } else if (parser_at_word(parser, "init") && parser->token[1].kind == TOKEN_OPEN_PAREN) {
        parse_init(parser, item);
    } else if (parser_at(parser, TOKEN_FREE)) {
        parse_word(parser);
        builder_push_blank(parser, NODE_LIST);
        item_finish_with_body(parser, item, ITEM_FREE, 0, parse_block);
    } else if (parser_at(parser, TOKEN_UNIT)) {
        parse_unit_declaration(parser, item);
    } else if (parser_at(parser, TOKEN_IMPL)) {
        parse_impl(parser, item);
    } else {
        const char *help = "fields belong in the type's declaration, and a unit's metadata in `impl <Unit>`";
        item_abandon(parser, item, "a member, such as `fn`, `property` or `let`",
                     lookahead_is_label(parser->token) ? help : NULL);
    }
}

// Impl = "impl" [Generics] ( Type [Implements] | "extends" Type | "<" Path ">" ) "{" { {Attr} Member } "}"
void parse_impl(Parser *parser, Item *item) {
    parser_advance(parser);
    builder_push_blank(parser, NODE_ABSENT);
    parse_generics(parser, false);
    bool extends = parser_accept(parser, TOKEN_EXTENDS);
    bool is_unit = parser_at(parser, TOKEN_LESS);
    parse_type(parser);
    if (parser_at(parser, TOKEN_FOR)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "write `impl Type implements Interface { ... }`",
                      "an `impl` names its type first, and has no `for`");
    } else if (parser_at(parser, TOKEN_IMPLEMENTS) && (extends || is_unit)) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL,
                      "conformance belongs on the primary `impl` of a type");
    }
    parse_implements(parser);
    Group group = parser_open(parser, TOKEN_OPEN_BRACE);
    item_finish_header(parser, item, ITEM_IMPL, extends ? NODE_EXTENDS : 0);
    while (parser_next_member(parser, &group)) {
        Item member = begin_member(parser, item, PLACE_IMPL);
        if (is_unit) {
            parse_unit_member(parser, &member, &group);
        } else {
            parse_member(parser, &member);
        }
    }
    item_finish_members(parser, item);
}
