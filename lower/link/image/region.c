#include "lower/link/image/region.h"

#include "core/base/invariant.h"
#include "core/base/rounding.h"

#include <stdlib.h>

enum { GRAIN = 16, CLASS_BITS = 3 };

void region_destroy(Region *region) {
    free(region->bytes);
    arena_free(&region->arena);
}

// The capacities of a class are multiples of two to this power.
static unsigned step_bits(uint64_t size) {
    return 63 - (unsigned)__builtin_clzll(size | GRAIN << CLASS_BITS) - CLASS_BITS;
}

static size_t size_class(uint32_t capacity) {
    unsigned bits = step_bits(capacity);
    return ((size_t)bits << CLASS_BITS) + (capacity >> bits);
}

Block region_allocate(Region *region, uint64_t size, uint64_t alignment) {
    uint32_t capacity = (uint32_t)round_up(size ? size : 1, UINT64_C(1) << step_bits(size));
    __auto_type free_offsets = &region->free_offsets[size_class(capacity)];
    if (free_offsets->count) {
        uint32_t offset = free_offsets->items[free_offsets->count - 1];
        if (offset == round_up(offset, alignment)) {
            free_offsets->count--;
            region->free_size -= capacity;
            return (Block){offset, capacity};
        }
    }
    uint64_t offset = round_up(region->size, alignment);
    region->free_size += offset - region->size;
    region->size = offset + capacity;
    return (Block){(uint32_t)offset, capacity};
}

void region_release(Region *region, Block block) {
    ARRAY_PUSH(&region->arena, &region->free_offsets[size_class(block.capacity)], block.offset);
    region->free_size += block.capacity;
}

void region_reserve(Region *region, size_t size) {
    if (size <= region->bytes_reserved) return;
    if (size > region->bytes_capacity) {
        region->bytes_capacity = size + size / 4;
        region->bytes = heap_resize(region->bytes, region->bytes_capacity);
    }
    memset(region->bytes + region->bytes_reserved, 0, size - region->bytes_reserved);
    region->bytes_reserved = size;
}

static bool is_zero(const char *bytes, size_t size) {
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void region_write(Region *region, Block block, Text bytes) {
    INVARIANT(bytes.size <= block.capacity);
    Range range = {block.offset, block.offset + block.capacity};
    region_reserve(region, range.end);
    char *place = region->bytes + block.offset;
    size_t rest = block.capacity - bytes.size;
    if (text_equal((Text){place, bytes.size}, bytes) && is_zero(place + bytes.size, rest)) return;
    if (bytes.size) memcpy(place, bytes.bytes, bytes.size);
    memset(place + bytes.size, 0, rest);

    Range *last = region->changes.count ? &region->changes.items[region->changes.count - 1] : NULL;
    if (last && last->start <= range.start && range.start <= last->end) {
        if (range.end > last->end) last->end = range.end;
    } else {
        ARRAY_PUSH(&region->arena, &region->changes, range);
    }
}
