#include "core/diagnostics/place.h"

#include "core/diagnostics/glyph.h"

uint32_t place_line_at(const Place *place, size_t offset) {
    size_t low = 1;
    size_t high = place->line_starts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (place->line_starts.items[middle] <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low;
}

LineBounds place_line_bounds(const Place *place, uint32_t line) {
    size_t count = place->line_starts.count;
    LineBounds bounds = {count ? place->line_starts.items[line - 1] : 0,
                         line < count ? place->line_starts.items[line] : place->source.size};
    if (bounds.end > bounds.start && place->source.bytes[bounds.end - 1] == '\n') bounds.end--;
    if (bounds.end > bounds.start && place->source.bytes[bounds.end - 1] == '\r') bounds.end--;
    return bounds;
}

SourcePosition place_position(const Place *place, size_t offset, SourcePosition earlier) {
    uint32_t line = place_line_at(place, offset);
    SourcePosition position = earlier;
    if (earlier.source != place->source.bytes || earlier.line != line || earlier.offset > offset) {
        position = (SourcePosition){line, 1, place->source.bytes, place_line_bounds(place, line).start};
    }
    while (position.offset < offset && position.offset < place->source.size) {
        position.offset += glyph_at(place->source, position.offset).size;
        position.column++;
    }
    return position;
}

Text place_path(Arena *arena, const Place *place, DiagnosticStyle style) {
    if (text_starts_with(place->path, TEXT("<")) && text_ends_with(place->path, TEXT(">"))) return place->path;
    Text prefix = place->in_library ? style.library_prefix : style.workspace_prefix;
    return text_format(arena, "%.*s%.*s", TEXT_ARG(prefix), TEXT_ARG(place->path));
}
