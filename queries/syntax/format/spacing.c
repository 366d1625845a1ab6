#include "queries/syntax/format/spacing.h"

static bool is_always_spaced(TokenKind kind) {
    return kind == TOKEN_ASSIGN || kind == TOKEN_DEFINE || kind == TOKEN_DEFINE_MOVE || kind == TOKEN_FAT_ARROW;
}

static bool is_word(const Token *token) {
    return token->kind == TOKEN_NAME || token_is_keyword(token);
}

// A keyword that an operand or a type follows, rather than one that is an operand or takes parentheses.
static bool leads(const Token *token) {
    switch (token->kind) {
    case TOKEN_SELF:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NULL:
    case TOKEN_FN:
    case TOKEN_IMPL:
    case TOKEN_CAPTURE:
    case TOKEN_REQUIRE:
    case TOKEN_ASM:
    case TOKEN_DEFAULT: return false;
    default: return token_is_keyword(token);
    }
}

bool spacing_opens_parameters(const Token *token) {
    if (token->kind != TOKEN_OPEN_PAREN) return false;
    const Token *name = token - 1;
    if (name->kind == TOKEN_CLOSE_BRACKET) {
        for (const Token *close = name; name->kind != TOKEN_OPEN_BRACKET || name + name->reach != close;) name--;
        name--;
    }
    return name->kind == TOKEN_NAME && name[-1].kind == TOKEN_FN;
}

static bool clings_to_previous(Cursor next) {
    const Token *previous = next.token - 1;
    switch (next.token->kind) {
    case TOKEN_COMMA:
    case TOKEN_COLON:
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return true;
    case TOKEN_CLOSE_BRACE: return previous->kind == TOKEN_OPEN_BRACE;
    case TOKEN_DOT: return previous->kind == TOKEN_NAME || previous->kind == TOKEN_SELF || token_closes(previous);
    case TOKEN_OPEN_PAREN:

        return *next.roles & ROLE_ARGUMENTS || previous->kind == TOKEN_FN || previous->kind == TOKEN_CAPTURE ||
               spacing_opens_parameters(next.token);
    default: return false;
    }
}

static bool clings_to_next(Cursor next) {
    const Token *previous = next.token - 1;
    TokenKind kind = previous->kind;
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_DOT || kind == TOKEN_AT) return true;
    // Two operators that touched could become one.
    bool is_operand = next.token->kind <= TOKEN_INTERPOLATION_START || is_word(next.token) || token_opens(next.token);
    return next.roles[-1] & ROLE_PREFIX && !is_word(previous) && kind != TOKEN_MOVE && is_operand;
}

static bool stands_apart(Cursor next) {
    const Token *previous = next.token - 1;
    TokenKind before = previous->kind;
    TokenKind after = next.token->kind;
    if ((next.roles[-1] | next.roles[0]) & ROLE_INFIX || is_always_spaced(before) || is_always_spaced(after))
        return true;
    if (before == TOKEN_COMMA || before == TOKEN_COLON || before == TOKEN_OPEN_BRACE) return true;
    if (after == TOKEN_OPEN_BRACE || after == TOKEN_CLOSE_BRACE) return true;
    bool follows_dot = token_is_keyword(previous) && previous[-1].kind == TOKEN_DOT;
    return (leads(previous) && !follows_dot) || (token_closes(previous) && is_word(next.token));
}

// Where no rule speaks, touching may be part of the grammar, as in `9<kg>` and `msb-first`, and is left as it is.
bool spacing_separates(Cursor next) {
    if (clings_to_previous(next) || clings_to_next(next)) return false;
    return stands_apart(next) || next.token[-1].end != next.token->start;
}

bool spacing_continues(Cursor next) {
    TokenKind before = next.token[-1].kind;
    if (next.token->kind == TOKEN_DOT || before == TOKEN_DOT || is_always_spaced(before)) return true;
    return (next.roles[-1] | next.roles[0]) & ROLE_INFIX || *next.roles & ROLE_CONTINUES;
}
