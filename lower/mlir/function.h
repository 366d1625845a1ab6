// Translates the residual IR of one function into the Sec and LLVM dialects. Malformed IR is an invariant failure.
#pragma once

#include "core/model/code.h"
#include "lower/mlir/builder.h"

// Its arrays live in the builder's arena.
typedef struct {
    Builder *builder;
    const CodeFunction *code;
    size_t member;
    bool optimize;
    MlirOperation operation;
    Array(MlirOperation) sec_operations;

    MlirBlock prologue; // constants and allocas are added to it on first use
    MlirValue one;      // the count of an alloca
    MlirValue *values;  // by register; for a variable, its address
    MlirBlock *blocks;  // by label; null for one that cannot be reached
    bool has_pool;
} Function;

MlirType function_type(const Builder *builder, const IrFunction *ir);
MlirLocation function_location(const Function *function, size_t position);
// Fills in `operation`, an `llvm.func` that is still empty.
void function_translate(Function *function);

// registers.c
const IrRegister *register_at(const Function *function, IrReg reg);
Scalar register_scalar(const Function *function, IrReg reg);
// Whether it is an integer constant that fits in `value`.
bool register_is_small_constant(const Function *function, IrReg reg, int64_t *value);
MlirValue register_read(Function *function, IrReg reg);
// The integer, extended by its own sign or truncated.
MlirValue register_read_as(Function *function, IrReg reg, Scalar scalar);
void register_write(Function *function, IrReg reg, MlirValue value);
// In memory and across calls a bool is a byte.
MlirType stored_type(const Builder *builder, Scalar scalar);
MlirValue register_read_stored(Function *function, IrReg reg);
void register_write_stored(Function *function, IrReg reg, MlirValue value);

// Adds an operation of the Sec dialect, to be rewritten later.
MlirOperation function_build_sec(Function *function, const Operation *operation);

// arithmetic.c
MlirValue translate_arithmetic(Function *function, const IrInstruction *instruction);
MlirValue translate_negate(Function *function, const IrInstruction *instruction);
MlirValue translate_bitwise(Function *function, const IrInstruction *instruction);
MlirValue translate_shift(Function *function, const IrInstruction *instruction);
MlirValue translate_comparison(Function *function, const IrInstruction *instruction);
MlirValue translate_overflows(Function *function, const IrInstruction *instruction);
MlirValue translate_conversion(Builder *builder, MlirValue value, Scalar from, Scalar to);

// memory.c
void translate_load(Function *function, const IrInstruction *instruction);
void translate_store(Function *function, const IrInstruction *instruction);
MlirValue translate_element(Function *function, const IrInstruction *instruction);
MlirValue translate_sequence_element(Function *function, const IrInstruction *instruction);
void translate_copy(Function *function, const IrInstruction *instruction);
void translate_zero(Function *function, const IrInstruction *instruction);
MlirValue translate_literal(Function *function, const IrInstruction *instruction);
