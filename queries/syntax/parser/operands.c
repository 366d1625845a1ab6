// Primary expressions and what may follow them.
#include "queries/syntax/parser/grammar.h"

// Element = Expr ["..."] | Expr RangeOp Expr
static void parse_element(Parser *parser) {
    Mark mark = builder_mark(parser);
    parse_open_expression(parser);
    if (parser_accept(parser, TOKEN_ELLIPSIS)) {
        builder_finish(parser, mark, NODE_SPREAD, 0);
    } else if (lookahead_is_range_operator(parser->token)) {
        const Token *operator_token = parser_advance(parser);
        parse_open_expression(parser);
        builder_finish_operator(parser, mark, NODE_RANGE, OP_NONE, operator_token);
        if (operator_token->kind == TOKEN_UP_TO) builder_top(parser)->node.flags = NODE_EXCLUSIVE;
        if (lookahead_is_range_operator(parser->token)) {
            parser_reject(parser, DIAG_CHAINED_OPERATOR, NULL, "ranges cannot be chained");
        }
    }
    parse_value_end(parser);
}

// Args = "(" [List(Element)] ")"
void parse_arguments(Parser *parser) {
    for (Group group = parser_open(parser, TOKEN_OPEN_PAREN); parser_next_element(parser, &group);) {
        if (lookahead_is_label(parser->token)) {
            parser_reject(parser, DIAG_EXPRESSION_FORM, "pass the arguments in order", "arguments cannot be named");
        }
        parse_element(parser);
    }
}

void parse_entry(Parser *parser, void (*value)(Parser *)) {
    Mark mark = builder_mark(parser);
    parse_name(parser, "a name");
    parser_expect(parser, TOKEN_COLON);
    value(parser);
    builder_finish(parser, mark, NODE_ENTRY, 0);
}

// Body = "{" [SepList(Name ":" Expr | Expr "..." | Expr)] "}"
static void parse_literal_body(Parser *parser, Mark mark) {
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACE); parser_next_member(parser, &group);) {
        bool is_entry = lookahead_is_label(parser->token);
        if (is_entry) {
            parse_entry(parser, parse_expression);
        } else {
            Mark element = builder_mark(parser);
            parse_expression(parser);
            if (parser_accept(parser, TOKEN_ELLIPSIS)) builder_finish(parser, element, NODE_SPREAD, 0);
        }
        parser_end_member(parser, &group, SEPARATOR_COMMA_OR_LINE);
        if (!is_entry) parser_distrust(parser, &group);
    }
    builder_finish(parser, mark, NODE_LITERAL, 0);
}

// Interp = '$"' { text | "{" Expr "}" } '"'
static void parse_interpolation(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    while (!parser->halted_at && !parser_accept(parser, TOKEN_INTERPOLATION_END)) {
        if (parser_at(parser, TOKEN_STRING)) {
            builder_token(parser, NODE_STRING);
            continue;
        }
        Group hole = parser_open(parser, TOKEN_OPEN_BRACE);
        if (parser_at(parser, TOKEN_CLOSE_BRACE)) {
            parser_reject(parser, DIAG_EXPRESSION_FORM, "put an expression in it, or write `{{}}` for the braces",
                          "this hole of an interpolated string is empty");
        }
        parse_expression(parser);
        if (parser_at(parser, TOKEN_COLON)) {
            parser_reject(parser, DIAG_EXPRESSION_FORM, NULL, "a hole takes no format specifier");
        }
        parser_close(parser, &hole);
    }
    builder_finish(parser, mark, NODE_INTERPOLATION, 0);
}

// A Unit is part of a quantity if it touches it, and is well formed.
static void parse_optional_quantity(Parser *parser, Mark mark) {
    if (parser_at(parser, TOKEN_LESS) && parser->token->start == parser->previous_end &&
        lookahead_unit_end(parser, parser->token)) {
        parse_unit_of(parser, mark);
    }
}

// "(" Expr ")"
static void parse_parenthesized(Parser *parser) {
    Group group = parser_open(parser, TOKEN_OPEN_PAREN);
    parse_expression(parser);
    if (parser_at(parser, TOKEN_COMMA)) {
        parser_reject(parser, DIAG_SEVERAL_RESULTS, "group the values in a struct", "Sec has no tuples");
    }
    parser_close(parser, &group);
    builder_top(parser)->node.flags |= NODE_PARENTHESIZED;
}

// Whether the brackets here are those of `[]T` or `[4]T`: a name touches them, and is no operator.
static bool at_prefix_array_type(const Parser *parser) {
    const Token *after = token_skip(parser->token);
    return after->kind == TOKEN_NAME && after->start == after[-1].end && after - parser->token <= 3 &&
           !parser_is_word(parser, after, "x") && !parser_is_word(parser, after, "step") &&
           !lookahead_is_not_in(parser, after) && !lookahead_is_state_test(parser, after);
}

// "[" [List(Element)] "]"
static void parse_array(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (at_prefix_array_type(parser)) {
        parse_type(parser); // which explains that `[]T` is `T[]`
        return;
    }
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACKET); parser_next_element(parser, &group);) {
        parse_element(parser);
    }
    builder_finish(parser, mark, NODE_ARRAY, 0);
}

static bool at_bit_conversion(const Parser *parser) {
    if (parser->token[1].kind != TOKEN_OPEN_BRACKET || !parser_at_word(parser, "bit")) return false;
    const Token *after = token_skip(parser->token + 1);
    return after->kind == TOKEN_OPEN_PAREN && !token_starts_line(after);
}

// Name | CType | "bit" "[" Const "]" "(" Expr ")" [Unit]
static void parse_named(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *next = parser->token + 1;
    if (next->kind == TOKEN_DOUBLE_COLON) {
        parse_c_type(parser);
    } else if (at_bit_conversion(parser)) {
        parse_bits(parser);
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        parse_expression(parser);
        parser_close(parser, &group);
        builder_finish(parser, mark, NODE_CALL, 0);
        parse_optional_quantity(parser, mark);
    } else {
        if (next->kind == TOKEN_OPEN_PAREN && next[1].kind == TOKEN_CLOSE_PAREN && parser_at_word(parser, "None")) {
            parser_report(parser, parser->token, DIAG_EXPRESSION_FORM, "write `None`", "`None` takes no parentheses");
        }
        builder_token(parser, NODE_NAME);
    }
}

// Unit (Args | "." Name), up to the Args or "."
static void parse_unit_operand(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (!lookahead_unit_end(parser, parser->token)) {
        parse_missing(parser, "an expression", NULL);
        return;
    }
    builder_push_blank(parser, NODE_ABSENT);
    parse_unit_of(parser, mark);
    if (!parser_at_on_line(parser, TOKEN_OPEN_PAREN) && !parser_at(parser, TOKEN_DOT)) {
        parser_expected(parser, "`(` or `.` after a unit", "a quantity's unit touches its number, as in `9<kg>`");
    }
}

// "new" Type Args | "@" Path Args
static void parse_keyword_call(Parser *parser) {
    Mark mark = builder_mark(parser);
    bool is_new = parser_advance(parser)->kind == TOKEN_NEW;
    if (is_new) {
        parse_type(parser);
    } else {
        parse_path(parser, "a name after `@`");
    }
    parse_arguments(parser);
    builder_finish(parser, mark, is_new ? NODE_NEW : NODE_INTRINSIC, 0);
}

static void parse_no_operand(Parser *parser) {
    const Token *token = parser->token;
    bool is_statement = token->kind == TOKEN_IF || token->kind == TOKEN_SWITCH || token->kind == TOKEN_SELECT;
    bool is_next_statement = token_starts_line(token) && token->indent <= parser->member_start->indent;
    if (is_statement && !is_next_statement) {
        Text message =
            text_format(parser->scratch, "%s is a statement, and has no value", token_kind_description(token->kind));
        parser_reject(parser, DIAG_NOT_A_VALUE, "assign or return in each branch, or use `match`", message.bytes);
    } else if (lookahead_is_range_operator(token)) {
        parse_value_end(parser);
    }
    const char *help = NULL;
    if (token->kind == TOKEN_AMPERSAND) help = "borrow with `ref value` or `ref mut value`";
    if (token->kind == TOKEN_BLANK) help = "`_` is not a name; to drop a value, write `discard value`";
    if (token->kind == TOKEN_INCREMENT || token->kind == TOKEN_DECREMENT) help = "`++` and `--` follow their place";
    parse_missing(parser, "an expression", help);
}

// Primary = Name | "self" | "true" | "false" | "null" | (Int | Frac) [Unit] | Char | String | Raw | Interp
//         | "(" Expr ")" | "[" [List(Element)] "]" | Unit (Args | "." Name) | "bit" "[" Const "]" "(" Expr ")" [Unit]
//         | "new" Type Args | CType | "@" Path Args | Lambda | Match
static void parse_primary(Parser *parser) {
    Mark mark = builder_mark(parser);
    switch (parser->token->kind) {
    case TOKEN_NAME: parse_named(parser); break;
    case TOKEN_SELF: parse_word(parser); break;
    case TOKEN_TRUE: builder_token(parser, NODE_TRUE); break;
    case TOKEN_FALSE: builder_token(parser, NODE_FALSE); break;
    case TOKEN_NULL: builder_token(parser, NODE_NULL); break;
    case TOKEN_INTEGER:
    case TOKEN_FRACTION:
        builder_token(parser, parser_at(parser, TOKEN_INTEGER) ? NODE_INTEGER : NODE_FRACTION);
        parse_optional_quantity(parser, mark);
        break;
    case TOKEN_CHARACTER: builder_token(parser, NODE_CHARACTER); break;
    case TOKEN_STRING:
    case TOKEN_RAW_STRING: builder_token(parser, NODE_STRING); break;
    case TOKEN_INTERPOLATION_START: parse_interpolation(parser); break;
    case TOKEN_OPEN_PAREN: parse_parenthesized(parser); break;
    case TOKEN_OPEN_BRACKET: parse_array(parser); break;
    case TOKEN_LESS: parse_unit_operand(parser); break;
    case TOKEN_NEW:
    case TOKEN_AT: parse_keyword_call(parser); break;
    case TOKEN_MATCH: parse_match(parser); break;
    case TOKEN_CAPTURE:
    case TOKEN_FN:
        if (token_starts_item(parser->token)) {
            parse_no_operand(parser);
        } else {
            parse_lambda(parser);
        }
        break;
    default: parse_no_operand(parser);
    }
}

static bool at_unit_conversion(const Parser *parser) {
    if (parser->token[-1].kind != TOKEN_NAME) return false;
    const Token *end = lookahead_unit_end(parser, parser->token);
    return end && end->kind == TOKEN_GREATER && end[1].kind == TOKEN_OPEN_PAREN && !token_starts_line(end + 1);
}

// Postfix = Primary { "." Name | Args | "[" [List(Expr | Range | Type)] "]" | Body | Unit Args }
// A Body or a Unit follows only what may be the path of a type.
void parse_postfix(Parser *parser) {
    Mark mark = builder_mark(parser);
    bool may_be_type = parser_at(parser, TOKEN_NAME) && !at_bit_conversion(parser);
    parse_primary(parser);
    for (;;) {
        if (parser_accept(parser, TOKEN_DOT)) {
            parse_name(parser, "a member's name after `.`");
            builder_finish(parser, mark, NODE_MEMBER, 0);
        } else if (parser_at_on_line(parser, TOKEN_OPEN_PAREN)) {
            parse_arguments(parser);
            builder_finish(parser, mark, NODE_CALL, 0);
            may_be_type = false;
        } else if (parser_at_on_line(parser, TOKEN_OPEN_BRACKET)) {
            parse_index(parser, mark);
        } else if (may_be_type && parser_at_on_line(parser, TOKEN_OPEN_BRACE) && !(parser->mode & MODE_NO_BRACE)) {
            parse_literal_body(parser, mark);
            may_be_type = false;
        } else if (may_be_type && parser_at_on_line(parser, TOKEN_LESS) && at_unit_conversion(parser)) {
            parse_unit_of(parser, mark);
        } else {
            return;
        }
    }
}
