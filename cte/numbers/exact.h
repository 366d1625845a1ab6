// Integers wide enough that no operation on two scalars overflows. Checks are then a matter of whether a result fits.
#pragma once

#include "cte/bytecode/bytecode.h"

enum { EXACT_LIMBS = 2 * MOST_CELLS + 1 };

// Two's complement, least significant limb first.
typedef struct {
    uint64_t limbs[EXACT_LIMBS];
} Exact;

Exact exact_of(Bits bits, Scalar scalar);
// The value modulo 2^N.
Bits exact_wrap(const Exact *value, Scalar scalar);
bool exact_fits(const Exact *value, Scalar scalar);

static inline bool exact_is_negative(const Exact *value) {
    return value->limbs[EXACT_LIMBS - 1] >> 63;
}

bool exact_is_zero(const Exact *value);
int exact_compare(const Exact *left, const Exact *right);
Exact exact_negate(const Exact *value);
Exact exact_add(const Exact *left, const Exact *right);
Exact exact_subtract(const Exact *left, const Exact *right);
Exact exact_multiply(const Exact *left, const Exact *right);
// Truncates. The divisor is not zero.
Exact exact_divide(const Exact *left, const Exact *right, Exact *remainder);
Exact exact_shift_left(const Exact *value, unsigned count);
Exact exact_shift_right(const Exact *value, unsigned count);

// Rounds once, to the precision of the float type `scalar`.
double exact_to_real(const Exact *value, Scalar scalar);
// Truncates, and saturates to the range of the integer type `scalar`. NaN gives 0.
Exact exact_from_real(double real, Scalar scalar);
