// TOML as a tree of C values that know where they were written. It all lives in the arena that parsing was given.
#pragma once

#include "core/base/text.h"

#include <stdint.h>

// NOLINTNEXTLINE(performance-enum-size): C17 cannot give an enum a base type
typedef enum { TOML_TABLE, TOML_ARRAY, TOML_STRING, TOML_INTEGER, TOML_FLOAT, TOML_BOOLEAN, TOML_TIME } TomlKind;

// Byte offsets; the end is exclusive.
typedef struct {
    uint32_t start;
    uint32_t end;
} TomlRange;

typedef struct TomlValue {
    TomlKind kind;
    Text key; // empty for the root and for an array's elements
    TomlRange key_range;
    TomlRange range;               // a table's is that of its key
    Text text;                     // a string's contents, or a float as it is written
    int64_t integer;               // or a boolean
    const struct TomlValue *items; // an array's elements, or a table's entries by key
    size_t count;
} TomlValue;

typedef struct {
    TomlValue root;
    Text error; // empty if the text is TOML
    TomlRange error_range;
} TomlDocument;

enum { TOML_LARGEST_TEXT = 1 << 20 };

TomlDocument toml_parse(Arena *arena, Text text);
