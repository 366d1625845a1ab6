// How an operation can fail, as a set of the variants of its error type.
#pragma once

#include "queries/proofs/operations/prover.h"

// Bit k stands for variant k.
typedef uint32_t Failures;
#define ANY_FAILURE UINT32_MAX

// The variants of the library's ArithmeticError and ConversionError, in order.
enum {
    ARITHMETIC_OVERFLOW = 1 << 0,
    ARITHMETIC_DIVISION_BY_ZERO = 1 << 1,
    ARITHMETIC_INVALID_SHIFT = 1 << 2,
    ARITHMETIC_SCALE_OVERFLOW = 1 << 3,
    ARITHMETIC_PRECISION_EXHAUSTED = 1 << 4,
};

enum {
    CONVERSION_OUT_OF_RANGE = 1 << 0,
    CONVERSION_INVALID_SCALAR = 1 << 1,
    CONVERSION_PRECISION_LOSS = 1 << 2,
    CONVERSION_SCALE_OVERFLOW = 1 << 3,
    CONVERSION_NON_FINITE = 1 << 4,
    CONVERSION_CONTRACT = 1 << 6,
};

// What the node itself can produce for the types of its operands.
Failures failures_by_type(Prover *prover, const Expr *expr);
// Those of them that no proof removes.
Failures failures_unproven(Prover *prover, const Expr *expr);
