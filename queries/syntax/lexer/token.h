// Tokens. They lie in one array that ends in several TOKEN_END, so looking a few ahead needs no check.
#pragma once

#include "core/base/intern.h"

typedef enum {
#define TOKEN(kind, description) kind,
#define PUNCTUATION(kind, spelling) kind,
#define KEYWORD(kind, spelling) kind,
#include "queries/syntax/lexer/tokens.def"
#undef TOKEN
#undef PUNCTUATION
#undef KEYWORD
    TOKEN_KIND_COUNT
} TokenKind;

enum { TOKEN_LOOKAHEAD = 6 };

enum {
    TOKEN_STARTS_LINE = 1 << 0,
    TOKEN_IS_RESERVED = 1 << 1, // a name that may be used but not declared
    TOKEN_IS_UNPAIRED = 1 << 2, // a bracket that is never closed, or that closes nothing
    TOKEN_IS_FLAWED = 1 << 3,   // the lexer has reported it; for TOKEN_END, what swallowed the rest of the file
};

typedef struct {
    uint8_t kind; // TokenKind
    uint8_t flags;
    uint8_t suffix; // of a number
    uint8_t indent; // of its line; it guides recovery only
    uint32_t start;
    uint32_t end;
    // How many tokens on an opening bracket's partner is. For an unpaired `{`, where its `}` most likely belongs.
    uint32_t reach;
    Symbol text; // of a name, or a literal's value
} Token;

// The end of the file, or what stands in for a closer that an interpolated string lacks.
static inline bool token_is_empty(const Token *token) {
    return token->start == token->end;
}

static inline bool token_starts_line(const Token *token) {
    return token->flags & TOKEN_STARTS_LINE;
}

static inline bool token_is_keyword(const Token *token) {
    return token->kind > TOKEN_BLANK;
}

static inline bool token_opens(const Token *token) {
    return token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACKET || token->kind == TOKEN_OPEN_BRACE;
}

static inline bool token_closes(const Token *token) {
    return token->kind == TOKEN_CLOSE_PAREN || token->kind == TOKEN_CLOSE_BRACKET || token->kind == TOKEN_CLOSE_BRACE;
}

// The token after this one and, if it opens a bracket, after all that the bracket holds.
static inline const Token *token_skip(const Token *token) {
    if (token->flags & TOKEN_IS_UNPAIRED) return token + (token->reach ? token->reach : 1);
    return token + token->reach + 1;
}

// How a message names a kind: "a string", "`+=`".
const char *token_kind_description(TokenKind kind);
// Whether the keywords at `token` begin a declaration that cannot stand in a function.
bool token_starts_item(const Token *token);
