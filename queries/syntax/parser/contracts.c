// The contracts and the default of a named type.
#include "queries/syntax/parser/grammar.h"

static const char *const with_argument[] = {"multipleOf", "regex",      "minLen",       "maxLen", "exactLen",
                                            "minByteLen", "maxByteLen", "exactByteLen", NULL};
static const char *const without_argument[] = {"notEmpty", "unique", "finite", "odd", "even", NULL};

// `scale` is left out: it is an ordinary name, which may be a bound or begin the next declaration.
static bool at_reserved_contract(const Parser *parser) {
    if (parser_at(parser, TOKEN_RANGE) || parser_at(parser, TOKEN_IN) || parser_at(parser, TOKEN_DEFAULT)) return true;
    return (parser->token->flags & TOKEN_IS_RESERVED) &&
           (parser_at_any_word(parser, with_argument) || parser_at_any_word(parser, without_argument));
}

bool parser_at_contract(const Parser *parser) {
    return at_reserved_contract(parser) ||
           (parser_at_word(parser, "scale") && lookahead_starts_expression(parser->token + 1) &&
            !lookahead_at_typed_declaration(parser));
}

// [Const] RangeOp [Const]
static void parse_bounds(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (lookahead_is_range_operator(parser->token)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        parse_open_expression(parser);
    }
    const Token *operator_token = parser->token;
    if (!parser_accept(parser, TOKEN_THROUGH) && !parser_accept(parser, TOKEN_UP_TO)) {
        parser_expected(parser, "`..` or `..<`", NULL);
    }
    if (!token_starts_line(parser->token) && lookahead_starts_expression(parser->token) &&
        !at_reserved_contract(parser)) {
        parse_expression(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_finish(parser, mark, NODE_RANGE, operator_token->kind == TOKEN_UP_TO ? NODE_EXCLUSIVE : 0);
}

// Contract = "range" [Const] RangeOp [Const] | "in" "[" List(Const) "]"
//          | ("multipleOf"|"scale"|"regex"|"minLen"|...) Const | "notEmpty" | "unique" | "finite" | "odd" | "even"
// or "default" Const
static void parse_contract(Parser *parser) {
    Mark mark = builder_mark(parser);
    TokenKind kind = parser->token->kind;
    bool has_argument = !parser_at_any_word(parser, without_argument);
    parse_word(parser);
    if (kind == TOKEN_RANGE) {
        parse_bounds(parser);
    } else if (kind == TOKEN_IN) {
        Group group = parser_open_list(parser, TOKEN_OPEN_BRACKET, "a permitted value");
        while (parser_next_element(parser, &group)) parse_expression(parser);
    } else if (has_argument) {
        parse_expression(parser);
    }
    builder_finish(parser, mark, NODE_MODIFIER, 0);
}

// {Contract} ["default" Const]
void parse_contracts(Parser *parser) {
    Mark mark = builder_mark(parser);
    unsigned outer_mode = parser->mode;
    parser->mode = MODE_NO_IN;
    for (bool seen_default = false; parser_at_contract(parser);) {
        if (seen_default) {
            parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL,
                          "a type has one `default`, which comes after its contracts");
        }
        seen_default = parser_at(parser, TOKEN_DEFAULT);
        parse_contract(parser);
    }
    parser->mode = outer_mode;
    builder_finish(parser, mark, NODE_LIST, 0);
}
