// What the syntax tree knows about a token that its kind does not tell: `-` may be infix or prefix, `<` may open a
// unit.
#pragma once

#include "queries/syntax/lexer/lexer.h"

enum {
    ROLE_INFIX = 1 << 0,
    ROLE_PREFIX = 1 << 1,
    ROLE_ARGUMENTS = 1 << 2, // the `(` of a call
    ROLE_BLOCK = 1 << 3,     // its `{`
    ROLE_CASE = 1 << 4,      // `case` or `default`
    ROLE_CONTINUES = 1 << 5, // at the start of a line, it goes on with the declaration above
    ROLE_VERBATIM = 1 << 6,  // the space before it is part of a literal
    ROLE_IN_UNIT = 1 << 7,   // whether it touches its neighbours is part of the grammar
};

// The roles of each token, in the arena.
uint8_t *roles_find(Arena *arena, const LexedFile *lexed, const ParsedFile *parsed);
