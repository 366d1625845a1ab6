// IEEE 754 arithmetic in integers, rounding to nearest even, for processors without floating point. Values are given by
// their bits. Every NaN that comes out is the one positive quiet NaN.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t fraction_bits;
    uint8_t exponent_bits;
} Format;

static const Format BINARY32 = {23, 8};
static const Format BINARY64 = {52, 11};

typedef enum { KIND_ZERO, KIND_FINITE, KIND_INFINITE, KIND_NAN } Kind;

// A finite one is `significand * 2^(exponent - 62)`. Bit 0 stands for all the bits that were lost below it.
typedef struct {
    Kind kind;
    bool negative;
    int32_t exponent;
    uint64_t significand;
} Number;

enum { LEADING_BIT = 62 };

static inline int32_t format_bias(Format format) {
    return (1 << (format.exponent_bits - 1)) - 1;
}

static inline uint64_t shift_right_sticky(uint64_t value, int32_t count) {
    return count >= 64 ? value != 0 : value >> count | ((value & ((UINT64_C(1) << count) - 1)) != 0);
}

static inline Number number_normalized(bool negative, int32_t exponent, uint64_t significand) {
    if (!significand) return (Number){KIND_ZERO, negative, 0, 0};
    if (significand >> (LEADING_BIT + 1))
        return (Number){KIND_FINITE, negative, exponent + 1, shift_right_sticky(significand, 1)};
    for (; !(significand >> (LEADING_BIT - 7)); significand <<= 8) exponent -= 8;
    for (; !(significand >> LEADING_BIT); significand <<= 1) exponent--;
    return (Number){KIND_FINITE, negative, exponent, significand};
}

static inline Number number_unpack(Format format, uint64_t bits) {
    uint64_t unit = UINT64_C(1) << format.fraction_bits;
    int32_t all_ones = (1 << format.exponent_bits) - 1;
    int32_t biased = (int32_t)(bits >> format.fraction_bits) & all_ones;
    bool negative = bits >> (format.fraction_bits + format.exponent_bits);
    uint64_t fraction = bits & (unit - 1);
    if (biased == all_ones) return (Number){fraction ? KIND_NAN : KIND_INFINITE, negative, 0, 0};
    return number_normalized(negative, (biased ? biased : 1) - format_bias(format),
                             (biased ? fraction | unit : fraction) << (LEADING_BIT - format.fraction_bits));
}

static inline uint64_t number_pack(Format format, Number number) {
    int32_t all_ones = (1 << format.exponent_bits) - 1;
    uint64_t infinity = (uint64_t)all_ones << format.fraction_bits;
    uint64_t sign = (uint64_t)number.negative << (format.fraction_bits + format.exponent_bits);
    int32_t biased = number.exponent + format_bias(format);
    if (number.kind == KIND_NAN) return infinity | UINT64_C(1) << (format.fraction_bits - 1);
    if (number.kind == KIND_ZERO) return sign;
    if (number.kind == KIND_INFINITE || biased >= all_ones) return sign | infinity;
    int32_t dropped = LEADING_BIT - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
    uint64_t guarded = shift_right_sticky(number.significand, dropped - 2);
    uint64_t rounded = (guarded + 1 + (guarded >> 2 & 1)) >> 2;
    // The leading bit, and a carry out of rounding, each add one to the exponent.
    return sign | (((uint64_t)(biased < 1 ? 0 : biased - 1) << format.fraction_bits) + rounded);
}

#define NUMBER_NAN ((Number){KIND_NAN, false, 0, 0})

static inline bool number_is_smaller(Number x, Number y) {
    if (x.kind != y.kind) return x.kind < y.kind;
    return x.exponent != y.exponent ? x.exponent < y.exponent : x.significand < y.significand;
}

static inline Number number_add(Number x, Number y) {
    Number large = number_is_smaller(x, y) ? y : x;
    Number small = number_is_smaller(x, y) ? x : y;
    bool opposed = x.negative != y.negative;
    if (small.kind == KIND_INFINITE && opposed) return NUMBER_NAN;
    if (large.kind == KIND_ZERO) large.negative = x.negative && y.negative;
    if (large.kind != KIND_FINITE || small.kind == KIND_ZERO) return large;
    uint64_t aligned = shift_right_sticky(small.significand, large.exponent - small.exponent);
    uint64_t sum = opposed ? large.significand - aligned : large.significand + aligned;
    return number_normalized(sum && large.negative, large.exponent, sum);
}

static inline Number number_subtract(Number x, Number y) {
    y.negative = !y.negative;
    return number_add(x, y);
}

static inline Number number_multiply(Number x, Number y) {
    bool negative = x.negative != y.negative;
    if (x.kind == KIND_NAN || y.kind == KIND_NAN) return NUMBER_NAN;
    if (x.kind == KIND_INFINITE || y.kind == KIND_INFINITE)
        return x.kind == KIND_ZERO || y.kind == KIND_ZERO ? NUMBER_NAN : (Number){KIND_INFINITE, negative, 0, 0};
    uint64_t x_high = x.significand >> 32;
    uint64_t y_high = y.significand >> 32;
    uint64_t x_low = (uint32_t)x.significand;
    uint64_t y_low = (uint32_t)y.significand;
    uint64_t low = x_low * y_low;
    uint64_t middle = x_high * y_low + x_low * y_high + (low >> 32);
    uint64_t high = x_high * y_high + (middle >> 32);
    return number_normalized(negative, x.exponent + y.exponent + 2, high | ((uint32_t)(middle | low) != 0));
}

static inline Number number_divide(Number x, Number y) {
    bool negative = x.negative != y.negative;
    if (x.kind == KIND_NAN || y.kind == KIND_NAN || (x.kind == y.kind && x.kind != KIND_FINITE)) return NUMBER_NAN;
    if (x.kind != KIND_FINITE || y.kind != KIND_FINITE)
        return (Number){x.kind > y.kind ? KIND_INFINITE : KIND_ZERO, negative, 0, 0};
    uint64_t rest = x.significand;
    uint64_t quotient = 0;
    for (int bit = LEADING_BIT; bit >= 0; bit--) {
        bool fits = rest >= y.significand;
        quotient = quotient << 1 | fits;
        rest = (fits ? rest - y.significand : rest) << 1;
    }
    return number_normalized(negative, x.exponent - y.exponent, quotient | (rest != 0));
}

typedef enum { ORDER_LESS = -1, ORDER_EQUAL, ORDER_GREATER, ORDER_NONE } Order;

static inline Order number_compare(Number x, Number y) {
    if (x.kind == KIND_NAN || y.kind == KIND_NAN) return ORDER_NONE;
    if (x.kind == KIND_ZERO && y.kind == KIND_ZERO) return ORDER_EQUAL;
    if (x.negative != y.negative || number_is_smaller(y, x)) return x.negative ? ORDER_LESS : ORDER_GREATER;
    if (!number_is_smaller(x, y)) return ORDER_EQUAL;
    return x.negative ? ORDER_GREATER : ORDER_LESS;
}

static inline Number number_from_unsigned(uint64_t value) {
    return number_normalized(false, LEADING_BIT, value);
}

static inline Number number_from_signed(int64_t value) {
    return number_normalized(value < 0, LEADING_BIT, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

// Toward zero. The caller has a use for the result only if it fits.
static inline uint64_t number_to_integer(Number x) {
    if (x.kind != KIND_FINITE || x.exponent < 0 || x.exponent > 63) return 0;
    uint64_t magnitude = x.significand << 1 >> (63 - x.exponent);
    return x.negative ? -magnitude : magnitude;
}
