#include "core/base/intern.h"

#include "core/base/hash.h"
#include "core/base/invariant.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

typedef struct {
    size_t size;
    char bytes[];
} Entry;

static uint64_t id_of(const void *bytes, size_t size) {
    uint64_t hash = hash_bytes(bytes, size, 0);
    return hash < INTERN_RESERVED_IDS ? ~hash : hash;
}

static Text entry_text(uint64_t address) {
    const Entry *entry = (const Entry *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return (Text){entry->bytes, entry->size};
}

// The table is on the heap, and grows before the map would grow it: an arena would keep every outgrown copy.
static void grow_table(Map *table) {
    Map old = *table;
    size_t capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    *table = (Map){.entries = heap_zeroed(capacity, sizeof(MapEntry)), .capacity = capacity};
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) *map_slot(NULL, table, old.entries[i].key) = old.entries[i].value;
    }
    free(old.entries);
}

uint64_t intern_bytes(Interner *interner, const void *bytes, size_t size) {
    if (interner->entries.count * 4 >= interner->entries.capacity * 3) grow_table(&interner->entries);
    uint64_t id = id_of(bytes, size);
    uint64_t *slot = map_slot(NULL, &interner->entries, id);
    if (*slot) {
        if (!text_equal(entry_text(*slot), (Text){bytes, size})) INVARIANT_FAIL("two interned entries share a hash");
        return id;
    }
    Entry *entry = arena_alloc(&interner->arena, sizeof *entry + size + 1);
    entry->size = size;
    if (size) memcpy(entry->bytes, bytes, size);
    interner->bytes_held += sizeof *entry + size + sizeof(MapEntry);
    *slot = (uintptr_t)entry;
    return id;
}

Text interned_bytes(const Interner *interner, uint64_t id) {
    uint64_t address = map_get(&interner->entries, id);
    INVARIANT(address != 0);
    return entry_text(address);
}

void interner_free(Interner *interner) {
    free(interner->entries.entries);
    arena_free(&interner->arena);
    *interner = (Interner){0};
}

Symbol symbol_intern(Interner *interner, Text text) {
    return (Symbol){text.size ? intern_bytes(interner, text.bytes, text.size) : 0};
}

Text symbol_text(const Interner *interner, Symbol symbol) {
    return symbol.hash ? interned_bytes(interner, symbol.hash) : TEXT("");
}

bool symbol_is(Symbol symbol, const char *spelling) {
    return symbol.hash == (*spelling ? id_of(spelling, strlen(spelling)) : 0);
}
