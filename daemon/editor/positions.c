#include "daemon/editor/positions.h"

#include "core/diagnostics/place.h"

// How many units a byte adds. The first byte of a character stands for all of it, except in UTF-8.
static uint32_t units_of(char byte, Encoding encoding) {
    if (encoding == ENCODING_UTF8) return 1;
    if (text_is_continuation(byte)) return 0;
    return encoding == ENCODING_UTF16 && (unsigned char)byte >= 0xF0 ? 2 : 1;
}

uint32_t position_offset(Text text, const json_t *position, Encoding encoding) {
    json_int_t line = json_integer_value(json_object_get(position, "line"));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    // Editors keep a byte order mark out of their columns.
    size_t offset = text_bom_size(text);
    for (; line > 0 && offset < text.size; offset++) {
        bool is_half = text.bytes[offset] == '\r' && offset + 1 < text.size && text.bytes[offset + 1] == '\n';
        line -= text_is_break(text.bytes[offset]) && !is_half;
    }
    for (; units >= 0 && offset < text.size && !text_is_break(text.bytes[offset]); offset++) {
        units -= units_of(text.bytes[offset], encoding);
        if (units < 0) break;
    }
    while (offset && offset < text.size && text_is_continuation(text.bytes[offset])) offset--;
    return (uint32_t)offset;
}

uint32_t position_width(Text text, Encoding encoding) {
    uint32_t width = 0;
    for (size_t index = 0; index < text.size; index++) width += units_of(text.bytes[index], encoding);
    return width;
}

Position position_of(const Place *place, uint32_t offset, Encoding encoding) {
    uint32_t line = place_line_at(place, offset);
    if (!line || !place->source.size) return (Position){0};
    uint32_t start = place->line_starts.items[line - 1];
    return (Position){line - 1, position_width((Text){place->source.bytes + start, offset - start}, encoding)};
}

json_t *position_to_json(Position position) {
    return json_pack("{s:I, s:I}", "line", (json_int_t)position.line, "character", (json_int_t)position.character);
}

json_t *position_range(const Place *place, Encoding encoding) {
    return json_pack("{s:o, s:o}", "start", position_to_json(position_of(place, place->start, encoding)), "end",
                     position_to_json(position_of(place, place->end, encoding)));
}
