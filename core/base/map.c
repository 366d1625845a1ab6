#include "core/base/map.h"

#include "core/base/invariant.h"

static MapEntry *probe(const Map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = (size_t)((key * 0x9E3779B97F4A7C15U) >> 32) & mask;
    while (map->entries[index].key && map->entries[index].key != key) index = (index + 1) & mask;
    return &map->entries[index];
}

uint64_t map_get(const Map *map, uint64_t key) {
    return map->count ? probe(map, key)->value : 0;
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = ARENA_NEW(arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) *probe(map, old.entries[i].key) = old.entries[i];
    }
}

uint64_t *map_slot(Arena *arena, Map *map, uint64_t key) {
    INVARIANT(key != 0);
    if (map->count * 4 >= map->capacity * 3) grow(arena, map);
    MapEntry *entry = probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}
