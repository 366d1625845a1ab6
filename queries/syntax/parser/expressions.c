// Infix operators, by precedence climbing, and prefix operators.
#include "queries/syntax/parser/grammar.h"

typedef enum {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_EQUALITY,
    LEVEL_COMPARE,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
} Level;

// `is` has the operator OP_NONE.
typedef struct {
    Level level;
    Operator op;
} Infix;

static const Infix infixes[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = {LEVEL_OR, OP_OR},
    [TOKEN_AND] = {LEVEL_AND, OP_AND},
    [TOKEN_BAR] = {LEVEL_BIT_OR, OP_BIT_OR},
    [TOKEN_CARET] = {LEVEL_BIT_XOR, OP_BIT_XOR},
    [TOKEN_AMPERSAND] = {LEVEL_BIT_AND, OP_BIT_AND},
    [TOKEN_EQUAL] = {LEVEL_EQUALITY, OP_EQUAL},
    [TOKEN_NOT_EQUAL] = {LEVEL_EQUALITY, OP_NOT_EQUAL},
    [TOKEN_LESS] = {LEVEL_COMPARE, OP_LESS},
    [TOKEN_LESS_EQUAL] = {LEVEL_COMPARE, OP_LESS_EQUAL},
    [TOKEN_GREATER] = {LEVEL_COMPARE, OP_GREATER},
    [TOKEN_GREATER_EQUAL] = {LEVEL_COMPARE, OP_GREATER_EQUAL},
    [TOKEN_IN] = {LEVEL_COMPARE, OP_IN},
    [TOKEN_SHIFT_LEFT] = {LEVEL_SHIFT, OP_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT] = {LEVEL_SHIFT, OP_SHIFT_RIGHT},
    [TOKEN_PLUS] = {LEVEL_SUM, OP_ADD},
    [TOKEN_MINUS] = {LEVEL_SUM, OP_SUBTRACT},
    [TOKEN_STAR] = {LEVEL_PRODUCT, OP_MULTIPLY},
    [TOKEN_SLASH] = {LEVEL_PRODUCT, OP_DIVIDE},
    [TOKEN_PERCENT] = {LEVEL_PRODUCT, OP_REMAINDER},
};

static const Operator prefixes[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = OP_PLUS,        [TOKEN_MINUS] = OP_NEGATE, [TOKEN_BANG] = OP_NOT,    [TOKEN_TILDE] = OP_COMPLEMENT,
    [TOKEN_STAR] = OP_DEREFERENCE, [TOKEN_MOVE] = OP_MOVE,    [TOKEN_AWAIT] = OP_AWAIT,
};

static Infix contextual_infix(const Parser *parser) {
    if (parser_at_word(parser, "x") && lookahead_x_is_infix(parser)) return (Infix){LEVEL_PRODUCT, OP_MATRIX_PRODUCT};
    if (lookahead_is_not_in(parser, parser->token)) return (Infix){LEVEL_COMPARE, OP_NOT_IN};
    if (lookahead_is_state_test(parser, parser->token)) return (Infix){LEVEL_EQUALITY, OP_NONE};
    return (Infix){0};
}

// The operator that goes on with a complete operand, if any does.
static Infix current_infix(const Parser *parser) {
    Infix infix = infixes[parser->token->kind];
    switch (parser->token->kind) {
    case TOKEN_NAME: return contextual_infix(parser);
    case TOKEN_STAR: return lookahead_star_is_infix(parser) ? infix : (Infix){0};
    case TOKEN_LESS: return lookahead_less_is_infix(parser) ? infix : (Infix){0};
    case TOKEN_IN: return parser->mode & MODE_NO_IN ? (Infix){0} : infix;
    default: return infix;
    }
}

static void parse_infixes(Parser *parser, Mark mark, Level lowest);

static void parse_level(Parser *parser, Level lowest) {
    Mark mark = builder_mark(parser);
    parse_unary(parser);
    parse_infixes(parser, mark, lowest);
}

// Range = [Expr] RangeOp [Expr], or an expression alone. The bounds bind at least as tightly as `lowest`.
static void parse_range_at(Parser *parser, Level lowest) {
    Mark mark = builder_mark(parser);
    if (lookahead_is_range_operator(parser->token)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        parse_level(parser, lowest);
        if (!lookahead_is_range_operator(parser->token)) return;
    }
    const Token *operator_token = parser_advance(parser);
    if (parser_at_on_line(parser, TOKEN_ASSIGN)) {
        parser_reject(parser, DIAG_EXPRESSION_FORM, "`..` includes its upper bound, and `..<` leaves it out",
                      "Sec has no `..=` operator");
    }
    bool is_near = !token_starts_line(parser->token) || (parser->mode & MODE_IN_BRACKETS);
    if (is_near && lookahead_starts_expression(parser->token)) {
        parse_level(parser, lowest);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_finish_operator(parser, mark, NODE_RANGE, OP_NONE, operator_token);
    if (operator_token->kind == TOKEN_UP_TO) builder_top(parser)->node.flags = NODE_EXCLUSIVE;
    if (lookahead_is_range_operator(parser->token)) {
        parser_reject(parser, DIAG_CHAINED_OPERATOR, "a `for` loop takes its stride as `step n`",
                      "ranges cannot be chained");
    }
}

// "is" ["not"] State
// State = Path | "empty" | "available" | "null" | "Some" "(" Name ")"
static void parse_state_test(Parser *parser, Mark mark, const Token *is) {
    bool negated = parser_accept_word(parser, "not");
    bool is_some = parser_at_word(parser, "Some") && parser->token[1].kind != TOKEN_DOT;
    if (parser_at(parser, TOKEN_NULL)) {
        builder_token(parser, NODE_NULL);
    } else {
        parse_path(parser, "a variant or state");
    }
    if (!parser_at_on_line(parser, TOKEN_OPEN_PAREN)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else if (!is_some || negated) {
        parse_rejected(parser, DIAG_PATTERN_FORM, "use `match` to bind the payload of any variant",
                       negated ? "`is not` cannot bind a name" : "only `is Some(name)` binds a name");
    } else {
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        parse_declared_name(parser, "a name for the value");
        parser_close(parser, &group);
    }
    builder_finish_operator(parser, mark, NODE_IS, OP_NONE, is);
    if (negated) builder_top(parser)->node.flags = NODE_NEGATED;
}

// Expr     = And {"||" And}, and so on through "&&", "|", "^" and "&" to
// Equality = Compare [ ("=="|"!=") Compare | "is" ["not"] State ]
// Compare  = Shift [ ("<"|"<="|">"|">=") Shift | ["not"] "in" ( Shift | [Shift] RangeOp [Shift] ) ]
// Shift    = Sum {("<<"|">>") Sum}
// Sum      = Product {("+"|"-") Product}
// Product  = Unary {("*"|"/"|"%"|"x") Unary}
static void parse_infixes(Parser *parser, Mark mark, Level lowest) {
    Level previous = LEVEL_NONE;
    for (Infix infix; (infix = current_infix(parser)).level >= lowest; previous = infix.level) {
        if ((previous == LEVEL_EQUALITY || previous == LEVEL_COMPARE) && infix.level >= previous) {
            parser_reject(parser, DIAG_CHAINED_OPERATOR,
                          "join two comparisons with `&&`, or test a range with `value in low..high`",
                          "comparisons cannot be chained");
            return;
        }
        const Token *operator_token = parser_advance(parser);
        if (infix.op == OP_NONE) {
            parse_state_test(parser, mark, operator_token);
            continue;
        }
        if (infix.op == OP_NOT_IN) parser_advance(parser);
        if (infix.op == OP_IN || infix.op == OP_NOT_IN) {
            parse_range_at(parser, LEVEL_SHIFT);
        } else {
            parse_level(parser, infix.level + 1);
        }
        builder_finish_operator(parser, mark, NODE_BINARY, infix.op, operator_token);
    }
}

void parse_operators(Parser *parser, Mark mark) {
    parse_infixes(parser, mark, LEVEL_OR);
}

void parse_open_expression(Parser *parser) {
    parse_level(parser, LEVEL_OR);
}

void parse_value_end(Parser *parser) {
    Operator op;
    if (lookahead_is_range_operator(parser->token)) {
        parser_reject(parser, DIAG_NOT_A_VALUE,
                      "a range may stand after `in` or `case`, in a slice's brackets, or in an array literal",
                      "a range is not a value");
    } else if (lookahead_is_assignment(parser->token, &op)) {
        const char *help = op == OP_MOVE ? "to compare with a negative number, write `< -`"
                                         : "assign in a statement of its own; to compare, write `==`";
        parser_reject(parser, DIAG_NOT_A_VALUE, help, "an assignment is not a value, and cannot be chained");
    }
}

void parse_expression(Parser *parser) {
    parse_open_expression(parser);
    parse_value_end(parser);
}

void parse_expression_or_range(Parser *parser) {
    parse_range_at(parser, LEVEL_OR);
    parse_value_end(parser);
}

// Head = Expr, in no-brace mode
void parse_head(Parser *parser, void (*rule)(Parser *)) {
    unsigned outer_mode = parser->mode;
    parser->mode |= MODE_NO_BRACE;
    rule(parser);
    parser->mode = outer_mode;
    const Token *brace = parser->token;
    if (brace->kind != TOKEN_OPEN_BRACE || !lookahead_is_label(brace + 1)) return;
    const Token *after = token_skip(brace);
    if (after->kind == TOKEN_OPEN_BRACE && !token_starts_line(after)) {
        parser_reject(parser, DIAG_EXPRESSION_FORM, "write it like `(Point { X: 1 })`",
                      "a struct literal needs parentheses here, where `{` begins the block");
    }
}

// "try" Expr [Handlers] | "try" Assign [Handlers]
bool parse_try(Parser *parser, bool is_statement) {
    Mark mark = builder_mark(parser);
    unsigned outer_mode = parser->mode;
    parser_descend(parser);
    parser_advance(parser);
    parser->mode |= MODE_NO_BRACE;
    Mark operand = builder_mark(parser);
    parse_open_expression(parser);
    bool assigns = is_statement && parse_assignment(parser, operand);
    parser->mode = outer_mode;
    parser_ascend(parser);
    if (!(outer_mode & MODE_NO_BRACE) && parser_at_on_line(parser, TOKEN_OPEN_BRACE)) parse_handlers(parser);
    builder_finish(parser, mark, NODE_TRY, 0);
    return assigns;
}

// "unsafe" (Block | Postfix), where the Postfix is a call
static void parse_unsafe(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *keyword = parser_advance(parser);
    if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        parse_block(parser);
    } else if (token_starts_line(parser->token)) {
        parse_missing(parser, "a block, or a call on the same line", NULL);
    } else {
        parse_postfix(parser);
        if (builder_top(parser)->node.kind != NODE_CALL) {
            parser_report(parser, keyword, DIAG_EXPRESSION_FORM, "put anything else in a block: `unsafe { ... }`",
                          "`unsafe` without braces applies to a single call");
        }
    }
    builder_finish(parser, mark, NODE_UNSAFE, 0);
}

static bool at_thread_configuration(const Parser *parser) {
    if (!parser_at(parser, TOKEN_OPEN_BRACE) || !lookahead_is_label(parser->token + 1)) return false;
    const Token *after = token_skip(parser->token);
    return !token_starts_line(after) && (after->kind == TOKEN_NAME || after->kind == TOKEN_SELF);
}

// "<-" Path | "{" SepList(Name ":" Expr) "}"
static bool parse_thread_configuration(Parser *parser) {
    if (parser_accept(parser, TOKEN_MOVE)) {
        parse_path(parser, "a thread configuration");
        return true;
    }
    if (!at_thread_configuration(parser)) return false;
    Mark mark = builder_mark(parser);
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACE); parser_next_member(parser, &group);) {
        parse_entry(parser, parse_expression);
        parser_end_member(parser, &group, SEPARATOR_COMMA_OR_LINE);
    }
    builder_finish(parser, mark, NODE_LIST, 0);
    return true;
}

// "spawn" ["task"|"thread"|"process"] (Unary | Block) | "spawn" "thread" Configuration Unary
static void parse_spawn(Parser *parser) {
    static const char *const kinds[] = {"task", "thread", "process", NULL};
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    bool has_kind = parser_at_any_word(parser, kinds) && parser->token[1].kind != TOKEN_DOT;
    bool is_thread = has_kind && parser_at_word(parser, "thread");
    if (has_kind) {
        builder_token(parser, NODE_NAME);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    bool is_configured = is_thread && parse_thread_configuration(parser);
    if (!is_configured) builder_push_blank(parser, NODE_ABSENT);
    if (!is_configured && parser_at(parser, TOKEN_OPEN_BRACE)) {
        parse_block(parser);
    } else {
        parse_unary(parser);
    }
    builder_finish(parser, mark, NODE_SPAWN, 0);
}

// ("+"|"-"|"!"|"~"|"*"|"<-"|"await"|"ref" ["mut"]) Unary
static void parse_prefixed(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *token = parser_advance(parser);
    bool is_mutable = token->kind == TOKEN_REF && parser_accept(parser, TOKEN_MUT);
    parse_unary(parser);
    if (token->kind == TOKEN_REF) {
        builder_finish(parser, mark, NODE_REF, is_mutable ? NODE_MUTABLE : 0);
    } else {
        builder_finish_operator(parser, mark, NODE_UNARY, prefixes[token->kind], token);
    }
}

static void parse_nested(Parser *parser, void (*rule)(Parser *)) {
    parser_descend(parser);
    if (parser->halted_at) {
        builder_push_blank(parser, NODE_ERROR);
    } else {
        rule(parser);
    }
    parser_ascend(parser);
}

// Unary = Prefixed | Try | Unsafe | Spawn | Postfix
void parse_unary(Parser *parser) {
    TokenKind kind = parser->token->kind;
    if (prefixes[kind] || kind == TOKEN_REF) {
        parse_nested(parser, parse_prefixed);
    } else if (kind == TOKEN_TRY) {
        parse_try(parser, false);
    } else if (kind == TOKEN_UNSAFE && !token_starts_item(parser->token)) {
        parse_unsafe(parser);
    } else if (kind == TOKEN_SPAWN) {
        parse_nested(parser, parse_spawn);
    } else {
        parse_postfix(parser);
    }
}
