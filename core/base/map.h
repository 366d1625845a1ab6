// A hash map from non-zero 64-bit keys to 64-bit values, in an arena. It has no order to depend on, and no removal.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint64_t value;
} MapEntry;

// A zeroed Map is empty.
typedef struct {
    MapEntry *entries;
    size_t count;
    size_t capacity;
} Map;

// The value under `key`, or 0.
uint64_t map_get(const Map *map, uint64_t key);
// Where the value under `key` is stored, until the next insertion. A new key's value is 0.
uint64_t *map_slot(Arena *arena, Map *map, uint64_t key);

// For a map that serves as a set: adds the key, and says whether it is new.
static inline bool map_add(Arena *arena, Map *set, uint64_t key) {
    return (*map_slot(arena, set, key))++ == 0;
}
