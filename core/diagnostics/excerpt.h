// Draws the source lines of a place, with a marker under them.
#pragma once

#include "core/diagnostics/canvas.h"
#include "core/diagnostics/diagnostic.h"

typedef struct {
    char symbol;
    const char *ink;
    Text label;
} Marker;

// The last line that excerpt_print shows.
uint32_t excerpt_last_line(const Place *place);
void excerpt_print(const Canvas *canvas, const Place *place, Marker marker);
