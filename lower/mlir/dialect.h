// The Sec dialect: the operations that can panic. Each is rewritten straight to the LLVM dialect.
#pragma once

#include "core/model/ir.h"
#include "lower/mlir/builder.h"

// A context needs this once.
void dialect_load(MlirContext context);

// The name of the Sec operation for a checked IR_ADD, IR_DIVIDE, IR_SHIFT_LEFT and so on.
const char *dialect_checked_name(IrOp op);
// The LLVM operation that does the same without the check.
const char *dialect_unchecked_name(IrOp op, bool is_signed);
// Whether an IR_ADD, IR_SUBTRACT or IR_MULTIPLY overflows. Its wrapped result is also given if `wrapped` is not NULL.
MlirValue dialect_build_overflow(Builder *builder, IrOp op, bool is_signed, Values operands, MlirValue *wrapped);

// The spellings of the symbols that a function's panics need.
typedef struct {
    Text handler;
    Text origin;
} PanicSymbols;

// Replaces one Sec operation, which splits its block. Going from last to first moves each other operation only once.
void dialect_rewrite(Builder *builder, MlirOperation operation, PanicSymbols symbols);
