// What each scalar operation should give, worked out with GMP and the host's floating point.
#pragma once

#include "core/model/ir.h"

// An integer extended by its sign, a bool, or a float's pattern; least significant byte first.
typedef struct {
    uint8_t bytes[32];
} Bits;

typedef Array(Bits) BitsList;

typedef struct {
    IrOp op;
    uint8_t flags;
    IrOp detail;
    Scalar a, b, r;
} Signature;

// The values at and around the limits of the type, and of the halves that it is computed in.
BitsList reference_boundaries(Scalar scalar, Arena *arena);
// False if the operation fails for these operands.
bool reference_compute(Signature signature, Bits a, Bits b, Bits *result);
// Any NaN matches any other.
bool reference_matches(Scalar scalar, Bits expected, Bits actual);
