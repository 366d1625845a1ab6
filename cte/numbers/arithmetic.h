// What the IR's operations mean on bools, integers and floats of every width.
#pragma once

#include "cte/numbers/exact.h"

typedef struct {
    Scalar scalar;
    Bits bits;
} Operand;

// An operation from IR_ADD to IR_OVERFLOWS. A unary one ignores `right`.
PanicReason arithmetic_apply(const IrInstruction *instruction, const Operand *left, const Operand *right, Bits *result);
Bits arithmetic_convert(const Operand *operand, Scalar to);

static inline double f64_of(Cell cell) {
    double real;
    memcpy(&real, &cell, sizeof real);
    return real;
}

static inline float f32_of(Cell cell) {
    uint32_t pattern = (uint32_t)cell;
    float real;
    memcpy(&real, &pattern, sizeof real);
    return real;
}

static inline Cell cell_of_f64(double real) {
    Cell cell;
    memcpy(&cell, &real, sizeof cell);
    return cell;
}

static inline Cell cell_of_f32(float real) {
    uint32_t pattern;
    memcpy(&pattern, &real, sizeof pattern);
    return pattern;
}
