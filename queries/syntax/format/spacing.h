// The gap between two tokens of one line.
#pragma once

#include "queries/syntax/format/roles.h"

// A token with its roles. The one before it is at `token - 1`, and so on.
typedef struct {
    const Token *token;
    const uint8_t *roles;
} Cursor;

// Whether a space goes before the token, which is not the first of its file.
bool spacing_separates(Cursor next);
// Whether it is the `(` after the name of a function that is being declared.
bool spacing_opens_parameters(const Token *token);
// Whether a line that starts with the token goes on with an expression or a declaration from the line above.
bool spacing_continues(Cursor next);
