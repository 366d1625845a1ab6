// From a place's offsets to the path, lines and columns that both printed forms show.
#pragma once

#include "core/diagnostics/diagnostic.h"

// Both count from 1, and the column counts Unicode scalars. A position remembers where it is, so that finding a later
// one on the same line costs only the distance: many errors on one long line then take linear time.
typedef struct {
    uint32_t line;
    uint32_t column;
    const char *source;
    size_t offset;
} SourcePosition;

// `earlier` is any position found before, or a zeroed one.
SourcePosition place_position(const Place *place, size_t offset, SourcePosition earlier);

// The bytes of a line, without its line break.
typedef struct {
    size_t start;
    size_t end;
} LineBounds;

uint32_t place_line_at(const Place *place, size_t offset);
LineBounds place_line_bounds(const Place *place, uint32_t line);
// As the caller would name the file. The result lives in `arena`, or is the place's own.
Text place_path(Arena *arena, const Place *place, DiagnosticStyle style);
