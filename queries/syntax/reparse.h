// Parses only the stretches of a file that an edit can have changed. Everything returned lives in the given arena.
#pragma once

#include "queries/syntax/parse.h"

// With the old items put back, it is just what parse_file gives.
typedef struct {
    ParsedFile file;     // its items are only those that were parsed again; all else is of the whole file
    size_t items_before; // how many of the old file's first items come before those
    size_t items_after;  // and how many of its last ones follow
    uint32_t shift;      // what the offsets of the latter gain, modulo 2^32
} Reparse;

// `old` is the parse of any earlier text, or zeroed. Its items are not read.
Reparse reparse_file(Interner *interner, Arena *arena, Text source, const ParsedFile *old);
