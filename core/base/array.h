// Typed sequences. An Array grows inside an arena; a Span is a read-only view of items that someone else owns.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// A zeroed Array is empty. Pushing may move the items, so hold indexes rather than pointers.
#define Array(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

#define Span(Type)                                                                                                     \
    struct {                                                                                                           \
        const Type *items;                                                                                             \
        size_t count;                                                                                                  \
    }

static inline void *array_make_room(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return items;
    size_t old_capacity = *capacity;
    *capacity = needed > old_capacity * 2 + 8 ? needed : old_capacity * 2 + 8;
    return arena_grow(arena, items, old_capacity * item_size, *capacity * item_size);
}

#define ARRAY_RESERVE(arena, array, extra)                                                                             \
    ((array)->items =                                                                                                  \
         (__typeof__((array)->items))array_make_room(arena, (void *)(array)->items, &(array)->capacity,                \
                                                     (array)->count + (extra), sizeof(__typeof__(*(array)->items))))

// The item is computed first, so computing it may push to the same array.
#define ARRAY_PUSH(arena, array, ...)                                                                                  \
    __extension__({                                                                                                    \
        __typeof__(*(array)->items) pushed_item = (__VA_ARGS__);                                                       \
        ARRAY_RESERVE(arena, array, 1);                                                                                \
        (void)((array)->items[(array)->count++] = pushed_item);                                                        \
    })

// Visits a pointer to each item of an Array or Span that does not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name being declared
#define FOR_EACH(item, sequence)                                                                                       \
    for (__typeof__((sequence).items + 0) item = (sequence).items, item##_end = item ? item + (sequence).count : item; \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof(__typeof__((fixed_array)[0])))
