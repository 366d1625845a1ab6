// Types and units.
#include "queries/syntax/parser/grammar.h"

static void parse_unit_product(Parser *parser);

// UnitPow = (Path | "1" | "(" UnitExpr ")") ["^" ["+"|"-"] Int]
static void parse_unit_power(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (parser_at(parser, TOKEN_OPEN_PAREN)) {
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        parse_unit_product(parser);
        parser_close(parser, &group);
        builder_top(parser)->node.flags |= NODE_PARENTHESIZED;
    } else if (text_equal(parser_spelling(parser, parser->token), TEXT("1"))) {
        builder_token(parser, NODE_INTEGER);
    } else {
        parse_path(parser, "a unit");
    }
    if (!parser_accept(parser, TOKEN_CARET)) return;
    bool negated = !parser_accept(parser, TOKEN_PLUS) && parser_accept(parser, TOKEN_MINUS);
    if (parser_at(parser, TOKEN_INTEGER)) {
        builder_token(parser, NODE_INTEGER);
    } else {
        parse_missing(parser, "an integer exponent", NULL);
    }
    builder_finish(parser, mark, NODE_UNIT_POWER, negated ? NODE_NEGATED : 0);
}

// UnitExpr = UnitPow {("*"|"/") UnitPow}
static void parse_unit_product(Parser *parser) {
    Mark mark = builder_mark(parser);
    parse_unit_power(parser);
    while (parser_at(parser, TOKEN_STAR) || parser_at(parser, TOKEN_SLASH)) {
        const Token *token = parser_advance(parser);
        parse_unit_power(parser);
        builder_finish_operator(parser, mark, NODE_BINARY, token->kind == TOKEN_STAR ? OP_MULTIPLY : OP_DIVIDE, token);
    }
}

// What a one-character `first` and the token `second` are when written together, or TOKEN_END.
static TokenKind joined_kind(TokenKind first, TokenKind second) {
    if (first == TOKEN_ASSIGN && second == TOKEN_ASSIGN) return TOKEN_EQUAL;
    if (first == TOKEN_ASSIGN && second == TOKEN_GREATER) return TOKEN_FAT_ARROW;
    if (first == TOKEN_GREATER && second == TOKEN_GREATER) return TOKEN_SHIFT_RIGHT;
    return TOKEN_END;
}

// Takes one `>` off the current token, so that `9<kg>==w` compares.
static void expect_unit_end(Parser *parser) {
    Token *token = parser->token;
    switch (token->kind) {
    case TOKEN_GREATER_EQUAL: token->kind = TOKEN_ASSIGN; break;
    case TOKEN_SHIFT_RIGHT: token->kind = TOKEN_GREATER; break;
    case TOKEN_SHIFT_RIGHT_ASSIGN: token->kind = TOKEN_GREATER_EQUAL; break;
    default: parser_expect(parser, TOKEN_GREATER); return;
    }
    parser->previous_end = ++token->start;
    token->flags = 0;
    TokenKind joined = token[1].start == token->end ? joined_kind(token->kind, token[1].kind) : TOKEN_END;
    if (joined == TOKEN_END) return;
    token[1].kind = (uint8_t)joined;
    token[1].start = token->start;
    parser->token++;
}

// Unit = "<" UnitExpr ">"
void parse_unit_of(Parser *parser, Mark mark) {
    parser_advance(parser);
    parse_unit_product(parser);
    expect_unit_end(parser);
    builder_finish(parser, mark, NODE_WITH_UNIT, 0);
}

// Bits = "bit" ["[" Const "]"]
void parse_bits(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    if (parser_at_on_line(parser, TOKEN_OPEN_BRACKET)) {
        Group group = parser_open(parser, TOKEN_OPEN_BRACKET);
        parse_expression(parser);
        parser_close(parser, &group);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_finish(parser, mark, NODE_BITS, 0);
}

// Require = "require" "(" List("task"|"thread"|"cancellable") ")"
void parse_requirements(Parser *parser) {
    static const char *const words[] = {"task", "thread", "cancellable"};
    if (!parser_at(parser, TOKEN_REQUIRE)) {
        builder_push_blank(parser, NODE_ABSENT);
        return;
    }
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    const char *what = "`task`, `thread` or `cancellable`";
    bool seen[COUNT_OF(words)] = {0};
    for (Group group = parser_open_list(parser, TOKEN_OPEN_PAREN, what); parser_next_element(parser, &group);) {
        size_t index = 0;
        while (index < COUNT_OF(words) && !parser_at_word(parser, words[index])) index++;
        if (index == COUNT_OF(words)) {
            parse_missing(parser, what, NULL);
            continue;
        }
        if (seen[index]) {
            parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL, "`%s` is required twice", words[index]);
        }
        seen[index] = true;
        builder_token(parser, NODE_NAME);
    }
    builder_finish(parser, mark, NODE_LIST, 0);
}

// ["->"|"..."] Type, or in a C function type, Type | "..."
static void parse_parameter_type(Parser *parser, bool is_foreign) {
    Mark mark = builder_mark(parser);
    unsigned flags = 0;
    if (lookahead_is_label(parser->token)) {
        parser_reject(parser, DIAG_TYPE_FORM, "write only the type", "a function type does not name its parameters");
    }
    builder_push_blank(parser, NODE_ABSENT);
    if (parser_accept(parser, TOKEN_ELLIPSIS)) {
        flags = NODE_VARIADIC;
    } else if (!is_foreign && parser->token[1].kind != TOKEN_FN && parser_accept(parser, TOKEN_ARROW)) {
        flags = NODE_MOVES;
    }
    if (is_foreign && flags) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        parse_type(parser);
    }
    builder_finish(parser, mark, NODE_PARAMETER, flags);
    if (flags == NODE_VARIADIC && parser_at(parser, TOKEN_COMMA) && !token_closes(parser->token + 1)) {
        parser_reject(parser, DIAG_PARAMETER_FORM, NULL, "a variadic parameter must be the last");
    }
}

// "fn" FnShape [Require]
// FnShape = "(" [List(["->"|"..."] Type)] ")" Type
static void parse_function_type(Parser *parser, Mark mark, unsigned flags) {
    parser_advance(parser);
    Mark parameters = builder_mark(parser);
    for (Group group = parser_open(parser, TOKEN_OPEN_PAREN); parser_next_element(parser, &group);) {
        parse_parameter_type(parser, flags & NODE_FOREIGN);
    }
    builder_finish(parser, parameters, NODE_LIST, 0);
    parser_descend(parser);
    parse_type(parser);
    parser_ascend(parser);
    if (flags & NODE_FOREIGN) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        parse_requirements(parser);
    }
    builder_finish(parser, mark, NODE_FUNCTION_TYPE, flags);
}

static bool accept_double_colon(Parser *parser) {
    const Token *token = parser->token;
    if (token->kind != TOKEN_DOUBLE_COLON) return false;
    if (token->start != parser->previous_end || token[1].start != token->end) {
        parser_report(parser, token, DIAG_TYPE_FORM, NULL, "`::` permits no space on either side");
    }
    parser_advance(parser);
    return true;
}

// CType = "c" "::" ( Name {"::" Name} | "fn" "(" [List(Type | "...")] ")" Type ). `c::flex[T]` is a name and a suffix.
void parse_c_type(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (parser_at_word(parser, "C")) {
        parser_report(parser, parser->token, DIAG_TYPE_FORM, "write `c::`", "the namespace of C names is lower case");
    } else if (!parser_at_word(parser, "c")) {
        parser_advance(parser);
        parse_rejected(parser, DIAG_TYPE_FORM, "name a member of a module or type with `.`",
                       "`::` is only for C names, as in `c::int`");
        return;
    }
    parser_advance(parser);
    accept_double_colon(parser);
    if (parser_at(parser, TOKEN_FN)) {
        parse_function_type(parser, mark, NODE_FOREIGN);
        return;
    }
    do parse_name(parser, "a C name");
    while (accept_double_colon(parser));
    builder_finish(parser, mark, NODE_C_NAME, 0);
}

// Suffix = "[" [List(Type | Expr | Range)] "]". What reads as both a type and an expression has one shape.
void parse_index(Parser *parser, Mark mark) {
    const Token *bracket = parser->token;
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACKET); parser_next_element(parser, &group);) {
        const Token *end = lookahead_type_end(parser, parser->token);
        if (end && (end->kind == TOKEN_COMMA || end->kind == TOKEN_CLOSE_BRACKET)) {
            parse_type(parser);
        } else {
            parse_expression_or_range(parser);
        }
    }
    builder_finish_operator(parser, mark, NODE_INDEX, OP_NONE, bracket);
}

// "(" Type ")"
static void parse_parenthesized_type(Parser *parser) {
    Group group = parser_open(parser, TOKEN_OPEN_PAREN);
    parse_type(parser);
    if (parser_at(parser, TOKEN_COMMA)) {
        parser_reject(parser, DIAG_SEVERAL_RESULTS, "group the values in a struct, or use `Result[T, E]` for an error",
                      "a function has one result, and Sec has no tuples");
    }
    parser_close(parser, &group);
    builder_top(parser)->node.flags |= NODE_PARENTHESIZED;
}

// Base = Path [Unit] | Unit | "(" Type ")" | CType
static void parse_base_type(Parser *parser, Mark mark) {
    switch (parser->token->kind) {
    case TOKEN_NAME:
        if (parser->token[1].kind == TOKEN_DOUBLE_COLON) {
            parse_c_type(parser);
            break;
        }
        parse_path(parser, "a type");
        if (parser_at_on_line(parser, TOKEN_LESS)) parse_unit_of(parser, mark);
        break;
    case TOKEN_LESS:
        builder_push_blank(parser, NODE_ABSENT);
        parse_unit_of(parser, mark);
        break;
    case TOKEN_OPEN_PAREN: parse_parenthesized_type(parser); break;
    case TOKEN_OPEN_BRACKET:
        parse_rejected(parser, DIAG_TYPE_FORM, "write `T[]` or `T[4]`", "an array's brackets follow its element type");
        break;
    case TOKEN_STAR:
    case TOKEN_AMPERSAND:
        parse_missing(parser, "a type", "a reference is `ref T`, and a raw pointer `RawPtr[T]`");
        break;
    default: parse_missing(parser, "a type", NULL);
    }
}

// Type = "ref" ["mut"] Type | ["mut"|"->"] "fn" FnShape [Require] | Base {Suffix}
void parse_type(Parser *parser) {
    Mark mark = builder_mark(parser);
    TokenKind kind = parser->token->kind;
    if (kind == TOKEN_REF) {
        parser_descend(parser);
        unsigned flags = parse_borrow(parser) & NODE_MUTABLE;
        parse_type(parser);
        parser_ascend(parser);
        builder_finish(parser, mark, NODE_REF, flags);
    } else if (kind == TOKEN_FN && lookahead_starts_type(parser->token)) {
        parse_function_type(parser, mark, 0);
    } else if ((kind == TOKEN_MUT || kind == TOKEN_ARROW) && lookahead_starts_type(parser->token)) {
        parser_advance(parser);
        parse_function_type(parser, mark, kind == TOKEN_MUT ? NODE_MUTABLE : NODE_MOVES);
    } else {
        parse_base_type(parser, mark);
        while (parser_at_on_line(parser, TOKEN_OPEN_BRACKET)) parse_index(parser, mark);
    }
}
