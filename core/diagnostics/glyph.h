// Users' bytes as they are shown. They may be invalid UTF-8, or hold characters that would steer a terminal.
#pragma once

#include "core/base/text.h"

#include <stdint.h>

// One Unicode scalar, or one byte that is part of none.
typedef struct {
    int32_t scalar; // negative for an invalid byte
    uint32_t size;
} Glyph;

// `offset` is less than the text's size.
Glyph glyph_at(Text text, size_t offset);
// The terminal columns that it fills when it is printed.
size_t glyph_width(Glyph glyph);
// A tab becomes spaces, and whatever cannot be shown as it is becomes a visible stand-in.
void glyph_print_all(TextBuffer *out, Text text);
// Valid UTF-8: `text` itself, or a copy in `arena` with U+FFFD for each invalid byte.
Text glyph_repair(Arena *arena, Text text);
