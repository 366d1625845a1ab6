// The software floating point of the bare-metal platforms, against this machine's hardware.
#include "soft_float.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 200000 };

static uint64_t next(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 29;
}

// Zeros, subnormals, infinities, NaNs, ties and neighbours of `near` are all common.
static uint64_t sample(uint64_t *state, Format format, uint64_t near) {
    uint64_t all_ones = (UINT64_C(1) << format.exponent_bits) - 1;
    uint64_t close = (near >> format.fraction_bits) + next(state) % 64 / (1 + next(state) % 32);
    uint64_t exponents[] = {0, 1, all_ones, all_ones - 1, all_ones / 2 + next(state) % 64, close, close, next(state)};
    uint64_t fractions[] = {0, ~UINT64_C(0), near ^ (next(state) & 7), next(state) << next(state) % 52, next(state)};
    uint64_t fraction = fractions[next(state) % 5] & ((UINT64_C(1) << format.fraction_bits) - 1);
    uint64_t high = (next(state) >> 63 << format.exponent_bits) | (exponents[next(state) % 8] & all_ones);
    return high << format.fraction_bits | fraction;
}

#define SUITE(name, Float, Bits, FORMAT, Other, OTHER)                                                                 \
    static bool name##_is(Number number, Float expected) {                                                             \
        Bits bits = 0;                                                                                                 \
        memcpy(&bits, &expected, sizeof bits);                                                                         \
        return isnan(expected) ? number.kind == KIND_NAN : number_pack(FORMAT, number) == bits;                        \
    }                                                                                                                  \
    static const char *name##_fault(Bits x_bits, Bits y_bits, uint64_t integer) {                                      \
        Float x = 0;                                                                                                   \
        Float y = 0;                                                                                                   \
        memcpy(&x, &x_bits, sizeof x);                                                                                 \
        memcpy(&y, &y_bits, sizeof y);                                                                                 \
        Number a = number_unpack(FORMAT, x_bits);                                                                      \
        Number b = number_unpack(FORMAT, y_bits);                                                                      \
        if (!name##_is(number_add(a, b), x + y)) return "sum";                                                         \
        if (!name##_is(number_subtract(a, b), x - y)) return "difference";                                             \
        if (!name##_is(number_multiply(a, b), x * y)) return "product";                                                \
        if (!name##_is(number_divide(a, b), x / y)) return "quotient";                                                 \
        if (!name##_is(number_from_unsigned(integer), (Float)integer)) return "from unsigned";                         \
        if (!name##_is(number_from_signed((int64_t)integer), (Float)(int64_t)integer)) return "from signed";           \
        if (!name##_is(number_unpack(OTHER, number_pack(OTHER, a)), (Float)(Other)x)) return "change of width";        \
        if (fabs((double)x) < 0x1p63 && number_to_integer(a) != (uint64_t)(int64_t)x) return "to integer";             \
        Order order = isunordered(x, y) ? ORDER_NONE : (Order)((x > y) - (x < y));                                     \
        return number_compare(a, b) == order ? NULL : "order";                                                         \
    }                                                                                                                  \
    Test(soft_float, name##_agree_with_the_hardware) {                                                                 \
        uint64_t state = 1;                                                                                            \
        for (int round = 0; round < ROUNDS; round++) {                                                                 \
            uint64_t x = sample(&state, FORMAT, next(&state));                                                         \
            uint64_t y = sample(&state, FORMAT, x);                                                                    \
            const char *fault = name##_fault((Bits)x, (Bits)y, next(&state) >> round % 64);                            \
            if (fault) cr_assert_fail("%s of %llx and %llx", fault, (unsigned long long)x, (unsigned long long)y);     \
        }                                                                                                              \
    }

SUITE(singles, float, uint32_t, BINARY32, double, BINARY64)
SUITE(doubles, double, uint64_t, BINARY64, float, BINARY32)
