#include "queries/syntax/parser/lookahead.h"

bool lookahead_starts_expression(const Token *token) {
    switch (token->kind) {
    case TOKEN_NAME:
    case TOKEN_SELF:
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_BANG:
    case TOKEN_TILDE:
    case TOKEN_STAR:
    case TOKEN_MOVE:
    case TOKEN_LESS:
    case TOKEN_AT:
    case TOKEN_AWAIT:
    case TOKEN_REF:
    case TOKEN_TRY:
    case TOKEN_SPAWN:
    case TOKEN_NEW:
    case TOKEN_CAPTURE:
    case TOKEN_MATCH: return true;
    case TOKEN_UNSAFE:
    case TOKEN_FN: return !token_starts_item(token);
    default: return lookahead_is_literal(token);
    }
}

bool lookahead_starts_type(const Token *token) {
    switch (token->kind) {
    case TOKEN_NAME:
    case TOKEN_REF:
    case TOKEN_OPEN_PAREN:
    case TOKEN_LESS: return true;
    case TOKEN_MUT:
    case TOKEN_ARROW: return token[1].kind == TOKEN_FN && token[2].kind == TOKEN_OPEN_PAREN;
    case TOKEN_FN: return token[1].kind == TOKEN_OPEN_PAREN;
    default: return false;
    }
}

bool lookahead_is_assignment(const Token *token, Operator *op) {
    switch (token->kind) {
    case TOKEN_ASSIGN: *op = OP_NONE; return true;
    case TOKEN_PLUS_ASSIGN: *op = OP_ADD; return true;
    case TOKEN_MINUS_ASSIGN: *op = OP_SUBTRACT; return true;
    case TOKEN_STAR_ASSIGN: *op = OP_MULTIPLY; return true;
    case TOKEN_SLASH_ASSIGN: *op = OP_DIVIDE; return true;
    case TOKEN_PERCENT_ASSIGN: *op = OP_REMAINDER; return true;
    case TOKEN_AMPERSAND_ASSIGN: *op = OP_BIT_AND; return true;
    case TOKEN_BAR_ASSIGN: *op = OP_BIT_OR; return true;
    case TOKEN_CARET_ASSIGN: *op = OP_BIT_XOR; return true;
    case TOKEN_SHIFT_LEFT_ASSIGN: *op = OP_SHIFT_LEFT; return true;
    case TOKEN_SHIFT_RIGHT_ASSIGN: *op = OP_SHIFT_RIGHT; return true;
    case TOKEN_MOVE: *op = OP_MOVE; return !token_starts_line(token);
    case TOKEN_INCREMENT: *op = OP_ADD; return !token_starts_line(token);
    case TOKEN_DECREMENT: *op = OP_SUBTRACT; return !token_starts_line(token);
    default: return false;
    }
}

static bool is_on_line(const Token *token, TokenKind kind) {
    return token->kind == kind && !token_starts_line(token);
}

static const Token *skip_path(const Token *token, TokenKind separator) {
    token++;
    while (token->kind == separator && token[1].kind == TOKEN_NAME) token += 2;
    return token;
}

// What follows the name in a unit: the closing parentheses and the powers.
static const Token *skip_unit_powers(const Token *token, size_t *depth) {
    for (;; token++, --*depth) {
        if (token->kind == TOKEN_CARET) {
            token += token[1].kind == TOKEN_PLUS || token[1].kind == TOKEN_MINUS ? 2 : 1;
            if (token++->kind != TOKEN_INTEGER) return NULL;
        }
        if (token->kind != TOKEN_CLOSE_PAREN || !*depth) return token;
    }
}

const Token *lookahead_unit_end(const Parser *parser, const Token *token) {
    if (token->kind != TOKEN_LESS) return NULL;
    const Token *first = token + 1;
    size_t depth = 0;
    do {
        for (token++; token->kind == TOKEN_OPEN_PAREN; token++) depth++;
        if (token->kind != TOKEN_NAME && !text_equal(parser_spelling(parser, token), TEXT("1"))) return NULL;
        token = skip_unit_powers(token->kind == TOKEN_NAME ? skip_path(token, TOKEN_DOT) : token + 1, &depth);
        if (!token) return NULL;
    } while (token->kind == TOKEN_STAR || token->kind == TOKEN_SLASH);
    if (depth || token_is_empty(token) || parser->source.bytes[token->start] != '>') return NULL;
    for (; first <= token; first++) {
        if (token_starts_line(first)) return NULL;
    }
    return token;
}

static const Token *skip_unit(const Parser *parser, const Token *token) {
    const Token *end = lookahead_unit_end(parser, token);
    return end && end->kind == TOKEN_GREATER ? end + 1 : NULL;
}

// Skips all that may stand before a type's Base, and counts the parentheses that it opens.
static const Token *skip_type_prefixes(const Parser *parser, const Token *token, size_t *depth) {
    for (;;) {
        if (token->kind == TOKEN_OPEN_PAREN) {
            ++*depth;
            token++;
        } else if (token->kind == TOKEN_REF) {
            token += token[1].kind == TOKEN_MUT ? 2 : 1;
        } else if ((token->kind == TOKEN_MUT || token->kind == TOKEN_ARROW) && token[1].kind == TOKEN_FN) {
            token++;
        } else if (parser_is_word(parser, token, "c") && token[1].kind == TOKEN_DOUBLE_COLON &&
                   token[2].kind == TOKEN_FN) {
            token += 2;
        } else if (token->kind == TOKEN_FN && token[1].kind == TOKEN_OPEN_PAREN) {
            token = token_skip(token + 1);
        } else {
            return token;
        }
    }
}

const Token *lookahead_type_end(const Parser *parser, const Token *token) {
    size_t depth = 0;
    token = skip_type_prefixes(parser, token, &depth);
    if (token->kind == TOKEN_NAME) {
        token = skip_path(token, token[1].kind == TOKEN_DOUBLE_COLON ? TOKEN_DOUBLE_COLON : TOKEN_DOT);
        if (is_on_line(token, TOKEN_LESS)) token = skip_unit(parser, token);
    } else {
        token = skip_unit(parser, token);
    }
    while (token) {
        if (is_on_line(token, TOKEN_OPEN_BRACKET)) {
            token = token_skip(token);
        } else if (token->kind == TOKEN_REQUIRE && token[1].kind == TOKEN_OPEN_PAREN) {
            token = token_skip(token + 1);
        } else if (token->kind == TOKEN_CLOSE_PAREN && depth) {
            depth--;
            token++;
        } else {
            break;
        }
    }
    return depth ? NULL : token;
}

bool lookahead_at_typed_declaration(const Parser *parser) {
    const Token *end = lookahead_type_end(parser, parser->token);
    if (!end) return false;
    if (end->kind == TOKEN_OPEN_PAREN) return end[1].kind == TOKEN_NAME && end[2].kind == TOKEN_DEFINE;
    return end->kind == TOKEN_COLON || (end->kind == TOKEN_MUT && end[1].kind == TOKEN_COLON);
}

// A line-start `*` begins a statement if a place and an assignment follow.
bool lookahead_star_is_infix(const Parser *parser) {
    const Token *token = parser->token;
    if (!token_starts_line(token)) return true;
    while (token->kind == TOKEN_STAR) token++;
    if (token->kind != TOKEN_NAME && token->kind != TOKEN_SELF && token->kind != TOKEN_OPEN_PAREN) return true;
    for (token = token_skip(token);;) {
        if (token->kind == TOKEN_DOT && token[1].kind == TOKEN_NAME) {
            token += 2;
        } else if (is_on_line(token, TOKEN_OPEN_BRACKET) || is_on_line(token, TOKEN_OPEN_PAREN)) {
            token = token_skip(token);
        } else {
            Operator op;
            return !lookahead_is_assignment(token, &op);
        }
    }
}

// A line-start `<` begins a statement if it opens a unit with no space after it.
bool lookahead_less_is_infix(const Parser *parser) {
    const Token *token = parser->token;
    return !token_starts_line(token) || token[1].start != token->end || !lookahead_unit_end(parser, token);
}

bool lookahead_is_not_in(const Parser *parser, const Token *token) {
    return token[1].kind == TOKEN_IN && parser_is_word(parser, token, "not");
}

bool lookahead_is_state_test(const Parser *parser, const Token *token) {
    return parser_is_word(parser, token, "is") && (token[1].kind == TOKEN_NAME || token[1].kind == TOKEN_NULL);
}

bool lookahead_x_is_infix(const Parser *parser) {
    const Token *next = parser->token + 1;
    if (!token_starts_line(parser->token)) return lookahead_starts_expression(next);
    if (token_starts_line(next)) return false;
    if (next->kind != TOKEN_NAME) return next->kind == TOKEN_SELF || lookahead_is_literal(next);
    if (parser_is_word(parser, next, "x")) return token_starts_line(next + 1) || !lookahead_starts_expression(next + 1);
    return !lookahead_is_not_in(parser, next) && !lookahead_is_state_test(parser, next);
}
