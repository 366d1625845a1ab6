// The formatter. It keeps every token, comment and line break, and decides the space between them: indentation, gaps,
// blank lines and the column of trailing comments. Its results live in the given arena.
#pragma once

#include "queries/syntax/parse.h"

typedef struct {
    unsigned indentation_width;
    unsigned max_alignment_padding; // the most spaces that may be spent on lining up a trailing comment
} FormatStyle;

#define FORMAT_STYLE_DEFAULT ((FormatStyle){.indentation_width = 4, .max_alignment_padding = 24})

// `text` is empty unless the source parses. Otherwise the diagnostics say why, with places under `path`.
typedef struct {
    Text text;
    Diagnostics diagnostics;
    Place original; // the start of the source
} Formatted;

Formatted format_source(Arena *arena, Text path, Text source, FormatStyle style);
