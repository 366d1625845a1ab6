// Byte strings that know their length, and a buffer to build them in. Text may hold NUL.
#pragma once

#include "core/base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A view; it owns nothing. Text made by the functions below is also NUL-terminated.
typedef struct {
    const char *bytes;
    size_t size;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
// The arguments of a "%.*s" conversion.
#define TEXT_ARG(text) (int)(text).size, (text).size ? (text).bytes : ""

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline bool text_equal(Text left, Text right) {
    return left.size == right.size && (!left.size || memcmp(left.bytes, right.bytes, left.size) == 0);
}

static inline bool text_starts_with(Text text, Text prefix) {
    return text.size >= prefix.size && text_equal((Text){text.bytes, prefix.size}, prefix);
}

static inline bool text_ends_with(Text text, Text suffix) {
    return text.size >= suffix.size && text_equal((Text){text.bytes + text.size - suffix.size, suffix.size}, suffix);
}

// Whether a byte of UTF-8 is other than the first of its character.
static inline bool text_is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

static inline bool text_is_break(char byte) {
    return byte == '\n' || byte == '\r';
}

// The size of the byte order mark that the text starts with, or 0.
static inline uint32_t text_bom_size(Text text) {
    return text_starts_with(text, TEXT("\xEF\xBB\xBF")) ? 3 : 0;
}

// Orders by bytes; a prefix comes first.
int text_compare(Text left, Text right);
Text text_copy(Arena *arena, Text text);
Text text_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
Text text_vformat(Arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

// Start one as `TextBuffer buffer = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t size;
    size_t capacity;
} TextBuffer;

void text_append(TextBuffer *buffer, Text text);
void text_appendf(TextBuffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
Text text_finish(const TextBuffer *buffer);
