#include "core/base/text.h"

#include "core/base/array.h"
#include "core/base/order.h"

#include <stdio.h>

int text_compare(Text left, Text right) {
    size_t shared = left.size < right.size ? left.size : right.size;
    int order = shared ? memcmp(left.bytes, right.bytes, shared) : 0;
    return order ? order : ORDER_OF(left.size, right.size);
}

Text text_copy(Arena *arena, Text text) {
    char *bytes = arena_alloc(arena, text.size + 1);
    if (text.size) memcpy(bytes, text.bytes, text.size);
    return (Text){bytes, text.size};
}

static char *make_room(TextBuffer *buffer, size_t size) {
    buffer->bytes = array_make_room(buffer->arena, buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1);
    char *room = buffer->bytes + buffer->size;
    buffer->size += size;
    room[size] = '\0';
    return room;
}

__attribute__((format(printf, 2, 0))) static void append_formatted(TextBuffer *buffer, const char *format,
                                                                   va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    vsnprintf(make_room(buffer, size), size + 1, format, arguments);
}

Text text_vformat(Arena *arena, const char *format, va_list arguments) {
    TextBuffer buffer = {.arena = arena};
    append_formatted(&buffer, format, arguments);
    return text_finish(&buffer);
}

Text text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text text = text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void text_append(TextBuffer *buffer, Text text) {
    if (text.size) memcpy(make_room(buffer, text.size), text.bytes, text.size);
}

void text_appendf(TextBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_formatted(buffer, format, arguments);
    va_end(arguments);
}

Text text_finish(const TextBuffer *buffer) {
    return buffer->bytes ? (Text){buffer->bytes, buffer->size} : TEXT("");
}
