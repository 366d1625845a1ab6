// What the IR's operations mean on bools, integers and floats of every width. Folding uses this as the machine does.
#pragma once

#include "core/model/ir.h"

// A frame is an array of cells. An integer of up to 64 bits is extended by its sign to fill one, and a float's pattern
// by zeroes. Pointers and wider integers take several.
typedef uint64_t Cell;

enum { MOST_CELLS = 4 };

// The contents of a register.
typedef struct {
    Cell cells[MOST_CELLS];
} Bits;

typedef struct {
    Scalar scalar;
    Bits bits;
} Operand;

// An operation from IR_ADD to IR_OVERFLOWS. A unary one ignores `right`.
PanicReason arithmetic_apply(const IrInstruction *instruction, const Operand *left, const Operand *right, Bits *result);
Bits arithmetic_convert(const Operand *operand, Scalar to);
