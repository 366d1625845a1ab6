// Puts a file's tokens and comments on lines, and gives each line its depth.
#pragma once

#include "queries/syntax/format/lines.h"
#include "queries/syntax/format/roles.h"

Lines arrange_lines(Arena *arena, Text source, const LexedFile *lexed, const uint8_t *roles);
