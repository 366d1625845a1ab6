// `match`, the handlers of `try`, and their patterns.
#include "queries/syntax/parser/grammar.h"

static bool at_literal_pattern(const Parser *parser) {
    return lookahead_is_literal(parser->token) || parser_at(parser, TOKEN_MINUS) ||
           lookahead_is_range_operator(parser->token);
}

static void reject_literal_pattern(Parser *parser) {
    parser_reject(parser, DIAG_PATTERN_FORM, "compare values with `switch`, or bind a name and test it with `where`",
                  "a literal or range cannot be a pattern");
}

// Bind = ["ref" ["mut"]] Name, or "_"
void parse_bind(Parser *parser) {
    Mark mark = builder_mark(parser);
    unsigned flags = parse_borrow(parser);
    if (flags) {
        parse_declared_name(parser, "a name to bind");
    } else {
        parse_declared_name_or_blank(parser, "a name to bind");
    }
    builder_finish(parser, mark, NODE_BIND, flags);
}

static void parse_payload_bind(Parser *parser) {
    TokenKind next = parser->token[1].kind;
    if (at_literal_pattern(parser)) {
        reject_literal_pattern(parser);
    } else if (parser_at(parser, TOKEN_NAME) &&
               (next == TOKEN_OPEN_PAREN || next == TOKEN_OPEN_BRACE || next == TOKEN_DOT)) {
        parser_reject(parser, DIAG_PATTERN_FORM, "bind the payload to a name, and match on that in the arm",
                      "patterns cannot be nested");
    }
    parse_bind(parser);
}

// Name [":" Bind]
static void parse_field_bind(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (lookahead_is_label(parser->token)) {
        builder_token(parser, NODE_NAME);
        parser_advance(parser);
        parse_payload_bind(parser);
    } else {
        parse_declared_name(parser, "a field's name");
        Mark bind = builder_mark(parser);
        bind.start = mark.start;
        builder_push(parser, *builder_top(parser));
        builder_finish(parser, bind, NODE_BIND, 0);
    }
    builder_finish(parser, mark, NODE_FIELD_BIND, 0);
}

static void parse_pattern(Parser *parser, bool is_error_selector);

static bool at_error_selector(const Parser *parser) {
    return parser_at(parser, TOKEN_DOT) || (parser_at(parser, TOKEN_NAME) && parser->token[1].kind == TOKEN_DOT);
}

// Payload = "(" [Bind | "_"] ")" | "{" [SepList(Name [":" Bind])] "}"
// ErrSel  = "_" | Bind | [Path] "." Name [Payload]
// Pushes what it binds, and returns the pattern's flags. `variant` is the last name of the path.
static unsigned parse_payload(Parser *parser, const Token *variant, bool may_select_error) {
    if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        for (Group group = parser_open(parser, TOKEN_OPEN_BRACE); parser_next_member(parser, &group);) {
            parse_field_bind(parser);
            parser_end_member(parser, &group, SEPARATOR_COMMA_OR_LINE);
        }
        return NODE_HAS_FIELDS;
    }
    if (!parser_at(parser, TOKEN_OPEN_PAREN)) return 0;
    Group group = parser_open(parser, TOKEN_OPEN_PAREN);
    if (may_select_error && at_error_selector(parser)) {
        parse_pattern(parser, true);
    } else if (!parser_at(parser, TOKEN_CLOSE_PAREN)) {
        parse_payload_bind(parser);
    } else if (!parser_is_word(parser, variant, "Ok")) {
        bool is_none = parser_is_word(parser, variant, "None");
        parser_report(parser, variant, DIAG_PATTERN_FORM,
                      is_none ? "write `None`" : "write `(_)` to ignore a payload, and no parentheses if there is none",
                      is_none ? "`None` takes no parentheses" : "only the pattern `Ok()` has empty parentheses");
    }
    parser_close(parser, &group);
    return NODE_HAS_PAYLOAD;
}

// Pattern = "_" | "empty" | Path [Payload] | "Err" "(" ErrSel ")"
static void parse_pattern(Parser *parser, bool is_error_selector) {
    Mark mark = builder_mark(parser);
    const Token *first = parser->token;
    if (parser_at(parser, TOKEN_BLANK)) {
        parse_word(parser);
        builder_finish(parser, mark, NODE_PATTERN, 0);
        return;
    }
    if (at_literal_pattern(parser)) reject_literal_pattern(parser);
    if (is_error_selector && parser_accept(parser, TOKEN_DOT)) {
        builder_push_blank(parser, NODE_ABSENT);
        parse_name(parser, "a variant's name after `.`");
        builder_finish(parser, mark, NODE_MEMBER, 0);
    } else {
        parse_path(parser, "a pattern");
    }
    unsigned flags = 0;
    if (!parser->halted_at) {
        const Token *variant = parser->token - 1;
        flags = parse_payload(parser, variant, variant == first && parser_is_word(parser, variant, "Err"));
    }
    if (lookahead_is_range_operator(parser->token)) reject_literal_pattern(parser);
    builder_finish(parser, mark, NODE_PATTERN, flags);
}

// Block | Return | Expr
static void parse_arm_body(Parser *parser) {
    if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        parse_block(parser);
    } else if (parser_at(parser, TOKEN_RETURN)) {
        parse_return(parser);
    } else if (token_is_keyword(parser->token) && !lookahead_starts_expression(parser->token)) {
        parse_missing(parser, "an expression, `return` or a block", "put any other statement in braces");
    } else {
        parse_expression(parser);
    }
}

// Arm = Pattern ["where" Expr] "=>" (Block | Return | Expr)
static void parse_arm(Parser *parser) {
    Mark mark = builder_mark(parser);
    parse_pattern(parser, false);
    if (parser_accept(parser, TOKEN_WHERE)) {
        parse_expression(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    if (!parser_accept(parser, TOKEN_FAT_ARROW)) {
        parser_expected(parser, "`=>`", parser_at(parser, TOKEN_IF) ? "a guard begins with `where`" : NULL);
    }
    parse_arm_body(parser);
    builder_finish(parser, mark, NODE_ARM, 0);
    if (parser_at(parser, TOKEN_COMMA)) {
        parser_report(parser, parser->token, DIAG_PATTERN_FORM, "remove the `,`", "arms are not separated by commas");
        parser_advance(parser);
    }
}

static Group open_arms(Parser *parser, const char *what, const char *help) {
    Group group = parser_open(parser, TOKEN_OPEN_BRACE);
    if (parser_at(parser, TOKEN_CLOSE_BRACE)) {
        parser_report(parser, group.opener, DIAG_PATTERN_FORM, help, "expected at least one %s", what);
    }
    return group;
}

// "match" Head "{" Arm {Arm} "}"
void parse_match(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_descend(parser);
    parser_advance(parser);
    parse_head(parser, parse_expression);
    parser_ascend(parser);
    for (Group group = open_arms(parser, "arm", NULL); parser_next_member(parser, &group);) parse_arm(parser);
    builder_finish(parser, mark, NODE_MATCH, 0);
}

static const char LITERAL_AFTER_TRY[] = "a struct literal after `try` needs parentheses";

static void check_handler(Parser *parser) {
    if (parser_at(parser, TOKEN_MATCH)) {
        parser_reject(parser, DIAG_HANDLER_FORM, "write the arms directly: `try value { Err(e) => ... }`",
                      "the handlers of `try` are not wrapped in `match`");
    } else if (parser_at_word(parser, "Ok") || parser_at_word(parser, "Some")) {
        parser_report(parser, parser->token, DIAG_HANDLER_FORM, "`try` yields the value itself; or use `match`",
                      "`try` has no `%.*s` handler", TEXT_ARG(parser_spelling(parser, parser->token)));
    } else if (!parser_at_word(parser, "Err") && !parser_at_word(parser, "None")) {
        parser_expected(parser, "a handler, `Err(...)` or `None`",
                        lookahead_is_label(parser->token) ? LITERAL_AFTER_TRY : NULL);
    }
}

// Handlers = "{" Arm {Arm} "}", for Err(...) and None only
void parse_handlers(Parser *parser) {
    for (Group group = open_arms(parser, "handler", LITERAL_AFTER_TRY); parser_next_member(parser, &group);) {
        check_handler(parser);
        parse_arm(parser);
    }
}
