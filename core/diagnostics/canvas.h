// Where the human form is drawn: a buffer, with or without colour, and a gutter for line numbers.
#pragma once

#include "core/base/text.h"

// An ink is the parameters of a terminal's escape sequence.
#define INK_STRONG "1"
#define INK_ERROR "1;31"
#define INK_NOTE "1;32"
#define INK_WARNING "1;33"
#define INK_FRAME "1;34"
#define INK_INFORMATION "1;36"

typedef struct {
    TextBuffer *out;
    bool color;
    int gutter; // the width of the widest line number
} Canvas;

void canvas_begin_ink(const Canvas *canvas, const char *ink);
void canvas_end_ink(const Canvas *canvas);
void canvas_print(const Canvas *canvas, const char *ink, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Prints users' text safely, starting each line after the first with `indent` spaces. `ink` may be NULL.
void canvas_print_lines(const Canvas *canvas, const char *ink, Text text, int indent);
// A row with only the gutter's bar.
void canvas_print_spacer(const Canvas *canvas);
