// The machine-level kinds of value that a register can hold. Everything else lives in memory.
#pragma once

#include <stdbool.h>

// `int`, `uint` and `float` have become one of these by the plan's width.
typedef enum {
    SCALAR_NONE,
    SCALAR_BOOL, // one byte in memory, 0 or 1
    SCALAR_I8,
    SCALAR_I16,
    SCALAR_I32,
    SCALAR_I64,
    SCALAR_I128,
    SCALAR_I256,
    SCALAR_U8,
    SCALAR_U16,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_U128,
    SCALAR_U256,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_POINTER, // to data or to a function
} Scalar;

static inline bool scalar_is_signed(Scalar scalar) {
    return scalar >= SCALAR_I8 && scalar <= SCALAR_I256;
}

static inline bool scalar_is_integer(Scalar scalar) {
    return scalar >= SCALAR_I8 && scalar <= SCALAR_U256;
}

static inline bool scalar_is_float(Scalar scalar) {
    return scalar == SCALAR_F32 || scalar == SCALAR_F64;
}

// The width in memory of anything but a pointer, whose width is the layout's business.
static inline unsigned scalar_bits(Scalar scalar) {
    if (scalar_is_integer(scalar)) return 8U << (scalar - (scalar_is_signed(scalar) ? SCALAR_I8 : SCALAR_U8));
    if (scalar_is_float(scalar)) return scalar == SCALAR_F32 ? 32 : 64;
    return scalar == SCALAR_BOOL ? 8 : 0;
}

// The narrowest integer with at least `bits` bits, up to 256.
static inline Scalar scalar_integer(unsigned bits, bool is_signed) {
    unsigned scalar = is_signed ? SCALAR_I8 : SCALAR_U8;
    for (unsigned width = 8; width < bits; width *= 2) scalar++;
    return (Scalar)scalar;
}

const char *scalar_name(Scalar scalar);
