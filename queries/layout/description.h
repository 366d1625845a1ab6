// A type's layout on one platform, in words and numbers for people and tools. It lives in the caller's arena.
#pragma once

#include "core/base/array.h"
#include "core/model/platform.h"

// A field, or a union's tag or variant. Parts may overlap.
typedef struct {
    Text name;
    Text type;
    uint64_t offset;
    uint64_t size;
    // Of a C bitfield or a register's field, which shares those bytes; `bits` is 0 for any other.
    uint32_t first_bit;
    uint32_t bits;
} LayoutPart;

typedef struct {
    const Platform *platform; // NULL if the type has no layout
    Text type;
    uint64_t size;
    uint32_t alignment;
    Span(LayoutPart) parts; // as they are declared; none for a scalar or an array
    Text element;           // of an array
    uint64_t length;
} LayoutDescription;

// A table of offsets and a map of the bytes for each description, side by side.
Text layout_draw(Arena *arena, const LayoutDescription *descriptions, size_t count);
