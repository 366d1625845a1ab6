// Exact fractions in lowest terms, for the scales and offsets of units. They own no memory.
#pragma once

#include "core/model/integer.h"

// numerator / denominator * 10^tens, where `tens` is 0 unless the fraction would outgrow 255 bits without it. A zero
// denominator marks one that was divided by zero or is still too long, and so is whatever is made from it.
HASHED_BEGIN
typedef struct {
    Integer numerator;
    Integer denominator;
    int64_t tens;
} Ratio;
HASHED_END

Ratio ratio_of(Integer value);
// coefficient * 10^-scale
Ratio ratio_of_decimal(Integer coefficient, int64_t scale);
Ratio ratio_add(Ratio left, Ratio right);
Ratio ratio_negate(Ratio value);
Ratio ratio_multiply(Ratio left, Ratio right);
Ratio ratio_divide(Ratio left, Ratio right);
Ratio ratio_power(Ratio base, int64_t exponent);

bool ratio_is_valid(Ratio value);
// Whether that is why it is not valid.
bool ratio_is_too_long(Ratio value);
bool ratio_equals(Ratio value, int64_t whole);
bool ratio_is_whole(Ratio value);
// Whether its magnitude is at most 1.
bool ratio_shrinks(Ratio value);
// Whether it is exactly 10^exponent.
bool ratio_is_power_of_ten(Ratio value, int64_t *exponent);
// The nearest decimal with a coefficient of type `scalar`, at the smallest scale from 0 up that is exact. Says if it
// is.
bool ratio_to_decimal(Ratio value, Scalar scalar, Integer *coefficient, int64_t *scale);
// Says whether a float of `bits` significant bits holds it exactly. Otherwise it is within one unit in the last place.
bool ratio_to_float(Ratio value, unsigned bits, double *result);
