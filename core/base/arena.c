#include "core/base/arena.h"

#include "core/base/invariant.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

// Poisoned bytes after each block. The fuzzers have some, so that an overrun cannot hide in the next block.
#ifndef ARENA_GAP
#define ARENA_GAP 0
#endif

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    alignas(ALIGNMENT) char bytes[];
};

static void *require_memory(void *block) {
    if (!block) INVARIANT_FAIL("out of memory");
    return block;
}

void *heap_alloc(size_t size) {
    return require_memory(malloc(size ? size : 1));
}

void *heap_zeroed(size_t count, size_t size) {
    return require_memory(calloc(count ? count : 1, size ? size : 1));
}

void *heap_resize(void *block, size_t size) {
    return require_memory(realloc(block, size ? size : 1));
}

static size_t aligned(size_t size) {
    return (size + ARENA_GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static void add_chunk(Arena *arena, size_t needed) {
    ArenaChunk *chunk = arena->spare;
    if (chunk && chunk->size >= needed) {
        arena->spare = NULL;
    } else {
        size_t size = arena->chunk ? arena->chunk->size * 2 : SMALLEST_CHUNK;
        if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
        if (size < needed) size = needed;
        chunk = heap_alloc(sizeof *chunk + size);
        chunk->size = size;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    }
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

static void *take(Arena *arena, size_t size) {
    if (!arena->chunk || aligned(size) > (size_t)(arena->end - arena->next)) add_chunk(arena, aligned(size));
    void *block = arena->next;
    arena->next += aligned(size);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *block = take(arena, size);
    if (size) memcpy(block, bytes, size);
    return block;
}

void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size) {
    char *start = block;
    if (start && start + aligned(old_size) == arena->next && aligned(new_size) <= (size_t)(arena->end - start)) {
        arena->next = start + aligned(new_size);
        ASAN_UNPOISON_MEMORY_REGION(block, new_size);
        return block;
    }
    void *moved = take(arena, new_size);
    if (block) memcpy(moved, block, old_size);
    return moved;
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->chunk, arena->next};
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    while (arena->chunk != mark.chunk) {
        ArenaChunk *chunk = arena->chunk;
        arena->chunk = chunk->previous;
        if (chunk->size > LARGEST_CHUNK) {
            free(chunk);
            continue;
        }
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
        free(arena->spare);
        arena->spare = chunk;
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
    ASAN_POISON_MEMORY_REGION(arena->next, (size_t)(arena->end - arena->next));
}

void arena_free(Arena *arena) {
    arena_rewind(arena, (ArenaMark){0});
    free(arena->spare);
    *arena = (Arena){0};
}
