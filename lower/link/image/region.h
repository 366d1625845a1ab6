// One section of an executable that is kept in memory: its bytes, the blocks that they are handed out in, and the
// ranges that have changed. A region owns its memory, on the heap. A zeroed Region is empty.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

enum { REGION_SIZE_CLASSES = 8 * 32 };

// A zeroed Block is none.
typedef struct {
    uint32_t offset;
    uint32_t capacity;
} Block;

typedef struct {
    uint32_t start;
    uint32_t end;
} Range;

typedef Array(Range) Ranges;

typedef struct {
    Arena arena;
    char *bytes;           // zero past `size`; NULL in a region that takes no room in the file
    size_t bytes_reserved; // the rest of the capacity is untouched, and so takes no memory
    size_t bytes_capacity;
    uint64_t size;
    uint64_t free_size;
    Array(uint32_t) free_offsets[REGION_SIZE_CLASSES];
    Ranges changes; // since whoever writes the file last emptied it
} Region;

void region_destroy(Region *region);

// Capacities come in eight classes to a doubling. That leaves most things a little room to grow, and lets a freed block
// serve anything of its class. The caller keeps the region under 2 GiB.
Block region_allocate(Region *region, uint64_t size, uint64_t alignment);
void region_release(Region *region, Block block);

// Makes the `capacity` bytes at the block's offset hold `bytes` and then zeros.
void region_write(Region *region, Block block, Text bytes);
// Makes sure that the first `size` bytes are in memory.
void region_reserve(Region *region, size_t size);
