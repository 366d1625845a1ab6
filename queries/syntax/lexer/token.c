#include "queries/syntax/lexer/token.h"

const char *token_kind_description(TokenKind kind) {
    static const char *const descriptions[] = {
#define TOKEN(kind, description) description,
#define PUNCTUATION(kind, spelling) "`" spelling "`",
#define KEYWORD(kind, spelling) "`" spelling "`",
#include "queries/syntax/lexer/tokens.def"
#undef TOKEN
#undef PUNCTUATION
#undef KEYWORD
    };
    return descriptions[kind];
}

bool token_starts_item(const Token *token) {
    if (token->kind == TOKEN_STATIC || token->kind == TOKEN_MUT) token++;
    if (token->kind == TOKEN_UNSAFE) token++;
    switch (token->kind) {
    case TOKEN_FN: return token[1].kind == TOKEN_NAME;
    case TOKEN_TYPE:
    case TOKEN_ENUM:
    case TOKEN_UNIT:
    case TOKEN_INTERFACE:
    case TOKEN_IMPL:
    case TOKEN_EXTERN:
    case TOKEN_PROPERTY:
    case TOKEN_IMPORT:
    case TOKEN_MODULE: return true;
    default: return false;
    }
}
