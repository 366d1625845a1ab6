#include "daemon/editor/positions.h"

#include "core/diagnostics/place.h"

// How many units a byte adds. The first byte of a character stands for all of it, except in UTF-8.
static uint32_t units_of(char byte, Encoding encoding) {
    if (encoding == ENCODING_UTF8) return 1;
    if (text_is_continuation(byte)) return 0;
    return encoding == ENCODING_UTF16 && (unsigned char)byte >= 0xF0 ? 2 : 1;
}

// Whether a line ends with the byte. There must be another after it.
static bool ends_line(const char *byte) {
    return (byte[0] == '\n') | ((byte[0] == '\r') & (byte[1] != '\n'));
}

// The end of the text if it has no such line. Most of the way is counted in blocks, which the compiler vectorises.
static size_t line_start(Text text, json_int_t line) {
    enum { BLOCK = 64 };
    // Editors keep a byte order mark out of their columns.
    size_t offset = text_bom_size(text);
    for (; offset + BLOCK < text.size; offset += BLOCK) {
        uint8_t count = 0;
        for (size_t index = 0; index < BLOCK; index++) count += ends_line(text.bytes + offset + index);
        if (count >= line) break;
        line -= count;
    }
    for (; line > 0 && offset + 1 < text.size; offset++) line -= ends_line(text.bytes + offset);
    return line > 0 ? text.size : offset;
}

uint32_t position_offset(Text text, const json_t *position, Encoding encoding) {
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    size_t offset = line_start(text, json_integer_value(json_object_get(position, "line")));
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
