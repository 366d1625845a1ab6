// Exact integers a little wider than Sec's widest, for literals and for the bounds of intervals. They own no memory.
#pragma once

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/scalar.h"

enum { INTEGER_LIMBS = 5 };

// A magnitude past the limbs saturates, which keeps it outside every Sec type. Zero is never negative.
HASHED_BEGIN
typedef struct {
    uint64_t magnitude[INTEGER_LIMBS]; // least significant first
    uint64_t negative;
} Integer;
HASHED_END

static inline Integer integer_of_unsigned(uint64_t value) {
    return (Integer){.magnitude = {value}};
}

static inline Integer integer_of(int64_t value) {
    return (Integer){.magnitude = {value < 0 ? -(uint64_t)value : (uint64_t)value}, .negative = value < 0};
}

// Digits, after `0b`, `0o` or `0x` if they are not decimal.
Integer integer_parse(Text digits);
// Two's complement bytes, least significant first, as many as `scalar` has.
Integer integer_from_bytes(const void *bytes, Scalar scalar);
void integer_to_bytes(Integer value, Scalar scalar, void *bytes);
Text integer_show(Arena *arena, Integer value);

Integer integer_min(Scalar scalar);
Integer integer_max(Scalar scalar);
// 2^bits - 1
Integer integer_mask(unsigned bits);
unsigned integer_magnitude_bits(Integer value);
bool integer_fits(Integer value, Scalar scalar);
int integer_compare(Integer left, Integer right);
// The same for qsort and bsearch.
int integer_compare_items(const void *left, const void *right);

Integer integer_negate(Integer value);
Integer integer_add(Integer left, Integer right);
Integer integer_multiply(Integer left, Integer right);
// Rounds toward negative infinity. The divisor is not zero.
Integer integer_divide_down(Integer dividend, Integer divisor);
// The least one that is not negative.
Integer integer_common_multiple(Integer left, Integer right);
