// A pack is one file of many cache entries: the entries, a table of where they are, and a checksum of that table. Each
// entry has its whole key and a checksum of its own. All checksums are seeded with the compiler's build, so another
// build's pack reads as a damaged one.
#pragma once

#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"

enum { PACK_LARGEST = 1 << 30 };

typedef struct {
    uint64_t short_key;
    uint32_t offset;
    uint32_t size;
} PackRow;

typedef Span(PackRow) PackTable;

// A pack that is not yet a file. A zeroed Draft is empty.
typedef struct {
    Arena arena;
    Array(PackRow) rows;
    Array(const char *) entries;
    Map row_numbers; // by short key, plus one
    size_t size;
} Draft;

// Never zero.
static inline uint64_t pack_short_key(Fingerprint key) {
    return key.low | 1;
}

// The caller keeps the draft's size below PACK_LARGEST.
void draft_add(Draft *draft, uint64_t seed, Fingerprint key, Text bytes);
bool draft_get(const Draft *draft, Fingerprint key, Arena *arena, Text *bytes);
bool draft_write(const Draft *draft, uint64_t seed, int file);
void draft_clear(Draft *draft);

// These read into the arena. A damaged table is empty, and a damaged entry gives false.
PackTable pack_read_table(int file, uint64_t seed, Arena *arena);
bool pack_read_entry(int file, uint64_t seed, PackRow row, Arena *arena, Fingerprint *key, Text *bytes);
