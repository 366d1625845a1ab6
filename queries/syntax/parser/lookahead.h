// The grammar's ambiguities, settled by looking at tokens. These functions build and report nothing, and step over
// brackets at once, so that nested constructs are not read again at each level.
#pragma once

#include "queries/syntax/parser/parser.h"

static inline bool lookahead_is_range_operator(const Token *token) {
    return token->kind == TOKEN_THROUGH || token->kind == TOKEN_UP_TO;
}

static inline bool lookahead_is_literal(const Token *token) {
    return (token->kind >= TOKEN_INTEGER && token->kind <= TOKEN_INTERPOLATION_START) || token->kind == TOKEN_TRUE ||
           token->kind == TOKEN_FALSE || token->kind == TOKEN_NULL;
}

// `Name :`, as in a field, an entry or a named argument.
static inline bool lookahead_is_label(const Token *token) {
    return token->kind == TOKEN_NAME && token[1].kind == TOKEN_COLON;
}

bool lookahead_starts_expression(const Token *token);
bool lookahead_starts_type(const Token *token);
// Whether `token` assigns to what precedes it. If so, `op` receives the operator of the NODE_ASSIGN.
bool lookahead_is_assignment(const Token *token, Operator *op);

// If a well-formed Unit begins at `token` and closes on its line, the token whose first `>` closes it. Else NULL.
const Token *lookahead_unit_end(const Parser *parser, const Token *token);
// If a Type begins at `token`, the token after it. Else NULL.
const Token *lookahead_type_end(const Parser *parser, const Token *token);
// Whether a TypedDecl or a TypedGroup begins here.
bool lookahead_at_typed_declaration(const Parser *parser);
// Whether the `*`, `<` or `x` here, which follows a complete operand, is an infix operator.
bool lookahead_star_is_infix(const Parser *parser);
bool lookahead_less_is_infix(const Parser *parser);
bool lookahead_x_is_infix(const Parser *parser);
// Whether `token` is the word of `not in`, or of `is State`.
bool lookahead_is_not_in(const Parser *parser, const Token *token);
bool lookahead_is_state_test(const Parser *parser, const Token *token);
