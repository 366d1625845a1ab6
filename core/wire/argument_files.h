// `@FILE` stands for the lines of FILE, one argument each, and `@@WORD` for `@WORD`. Both stop at `--`.
#pragma once

#include "core/diagnostics/diagnostic.h"
#include "core/wire/request.h"

typedef struct {
    int (*read)(void *context, const char *path, Arena *arena, Text *contents); // returns 0 or an errno value
    void *context;
} ArgumentReader;

// The result points into `words` and the arena. It is cut short after a reported failure.
Words argument_files_expand(Arena *arena, Words words, ArgumentReader reader, Diagnostics *diagnostics);
