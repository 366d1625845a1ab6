// Bump allocation. An arena owns everything allocated from it until it is rewound or freed.
#pragma once

#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct {
    ArenaChunk *chunk;
    ArenaChunk *spare; // the last chunk rewound past, kept so that a loop around a chunk's end does not thrash
    char *next;
    char *end;
} Arena;

typedef struct {
    ArenaChunk *chunk;
    char *next;
} ArenaMark;

// Zeroed memory, aligned for any type. Never NULL.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));

// Makes a block of `old_size` bytes `new_size` bytes long, in place if it is the arena's last. The rest is not zeroed.
void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size) __attribute__((returns_nonnull));

ArenaMark arena_mark(const Arena *arena);
// Frees everything allocated since `mark`.
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

// malloc, calloc and realloc for memory with a single owner. Running out of memory is an invariant failure.
void *heap_alloc(size_t size) __attribute__((returns_nonnull));
void *heap_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *heap_resize(void *block, size_t size) __attribute__((returns_nonnull));
