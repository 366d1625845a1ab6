// Sizes and offsets that must be a multiple of something.
#pragma once

#include <stdint.h>

// A unit of 0 asks for nothing, as an alignment of 0 does in ELF.
static inline uint64_t round_up(uint64_t size, uint64_t unit) {
    return unit > 1 ? (size + unit - 1) / unit * unit : size;
}
