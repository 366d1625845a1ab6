// The lines of a formatted file, before they are given their indentation and their comments a column.
#pragma once

#include "queries/syntax/format/format.h"

typedef struct {
    unsigned depth;
    bool follows_blank;
    Text code;
    Text comment; // a `//` comment after the code
} Line;

typedef Array(Line) Lines;

void lines_print(TextBuffer *out, const Lines *lines, FormatStyle style, Text line_break);
