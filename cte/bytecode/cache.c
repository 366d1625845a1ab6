#include "core/base/map.h"
#include "cte/bytecode/compiler.h"

#include <stdlib.h>

typedef struct Entry {
    Fingerprint fingerprint;
    const struct Entry *next; // with the same key
    Bytecode bytecode;
} Entry;

struct CteCache {
    Arena arena;
    Arena scratch;
    Map entries;
    size_t bytes_held;
};

CteCache *cte_cache_create(void) {
    return heap_zeroed(1, sizeof(CteCache));
}

void cte_cache_destroy(CteCache *cache) {
    if (!cache) return;
    arena_free(&cache->arena);
    arena_free(&cache->scratch);
    free(cache);
}

size_t cte_cache_bytes_held(const CteCache *cache) {
    return cache->bytes_held + cache->entries.capacity * sizeof(MapEntry);
}

static void *keep(CteCache *cache, const void *bytes, size_t size) {
    cache->bytes_held += size;
    return arena_copy(&cache->arena, bytes, size);
}

static Bytecode compile(CteCache *cache, const IrFunction *function) {
    Compiler compiler = {.arena = &cache->scratch, .function = function};
    compiler_plan_frame(&compiler);
    compiler_emit_blocks(&compiler);
    size_t count = compiler.code.count;
    Bytecode bytecode = {
        .code = {keep(cache, compiler.code.items, count * sizeof(Instruction)), count},
        .origins = keep(cache, compiler.origins.items, count * sizeof(Origin)),
        .homes = keep(cache, compiler.homes, function->registers.count * sizeof(uint32_t)),
        .frame_cells = compiler.frame_cells,
    };
    arena_rewind(&cache->scratch, (ArenaMark){0});
    return bytecode;
}

const Bytecode *bytecode_for(CteCache *cache, const IrFunction *function, Fingerprint fingerprint) {
    uint64_t *slot = map_slot(&cache->arena, &cache->entries, fingerprint.low | 1);
    const Entry *first = (const Entry *)(uintptr_t)*slot; // NOLINT(performance-no-int-to-ptr): a Map holds integers
    for (const Entry *entry = first; entry; entry = entry->next) {
        if (fingerprint_equal(entry->fingerprint, fingerprint)) return &entry->bytecode;
    }
    const Entry *entry = keep(cache, &(Entry){fingerprint, first, compile(cache, function)}, sizeof *entry);
    *slot = (uintptr_t)entry;
    return &entry->bytecode;
}
