// Translates the residual IR of one function into the Sec and LLVM dialects. The IR must have passed ir_verify.
#pragma once

#include "core/model/code.h"
#include "lower/mlir/builder.h"

typedef struct {
    MlirValue value;      // for a variable, its address
    MlirValue known;      // what a variable holds, if it was read or written in this stretch
    MlirValue descriptor; // a copy of the one that a parameter points to, or null
    uint32_t stretch;
} RegisterValue;

typedef struct LoopLimit LoopLimit;

// Its arrays live in the builder's arena.
typedef struct {
    Builder *builder;
    const CodeFunction *code;
    size_t member;
    bool optimize;
    bool may_grow;            // to run faster; firmware, whose memory is small, does not
    const bool *stays_a_call; // by symbol; may be NULL
    Text twin;                // the symbol that it calls in place of itself, if it has one
    MlirOperation operation;

    Array(MlirOperation) sec_operations;

    CodePosition position; // of the instruction that is being translated
    MlirBlock entry;
    MlirOperation last_hoisted; // constants and allocas go to the start of the entry block, on first use
    MlirValue one;              // the count of an alloca
    RegisterValue *registers;
    uint32_t stretch;  // counts the stretches of code without a label, call or check
    MlirBlock *blocks; // by label; null for one that cannot be reached, or that continues the one before

    LoopLimit **loop_limits; // by instruction; may be NULL
    bool skips_checks;       // by one of those
} Function;

MlirType mlir_function_type(const Builder *builder, const IrFunction *ir);
CodePosition function_position(const Function *function, size_t index);
MlirLocation function_location(const Function *function, CodePosition position);
// Fills in `operation`, an `llvm.func` that is still empty.
void function_translate(Function *function);

// registers.c

Scalar register_scalar(const Function *function, IrReg reg);
// Whether it is an integer constant that fits in `value`.
bool register_is_small_constant(const Function *function, IrReg reg, int64_t *value);
MlirValue register_read(Function *function, IrReg reg);
// The integer, extended by its own sign or truncated.
MlirValue register_read_as(Function *function, IrReg reg, Scalar scalar);
void register_write(Function *function, IrReg reg, MlirValue value);
// Ends the stretch. Past its end a known value would only be spilled, which is no better than loading the variable.
void registers_forget_variables(Function *function);
// The address of storage that lasts for the call, and belongs to no register.
MlirValue function_scratch(Function *function, uint64_t size, uint32_t alignment);
// In memory and across calls a bool is a byte.
MlirType stored_type(const Builder *builder, Scalar scalar);
MlirValue register_read_stored(Function *function, IrReg reg);
void register_write_stored(Function *function, IrReg reg, MlirValue value);

// Adds an operation of the Sec dialect, to be rewritten later.
MlirOperation function_build_sec(Function *function, const Operation *operation);

// arithmetic.c
MlirValue mlir_translate_arithmetic(Function *function, const IrInstruction *instruction);
MlirValue translate_negate(Function *function, const IrInstruction *instruction);
MlirValue translate_bitwise(Function *function, const IrInstruction *instruction);
MlirValue translate_shift(Function *function, const IrInstruction *instruction);
MlirValue translate_comparison(Function *function, const IrInstruction *instruction);
MlirValue translate_overflows(Function *function, const IrInstruction *instruction);
MlirValue translate_conversion(Builder *builder, MlirValue value, Scalar from, Scalar to);

// memory.c. `flags` are those of an IR_LOAD.
MlirValue mlir_load(Builder *builder, MlirValue address, MlirType type, unsigned flags);
void mlir_store(Builder *builder, MlirValue address, MlirValue value, unsigned flags);
void translate_load(Function *function, const IrInstruction *instruction);
void translate_store(Function *function, const IrInstruction *instruction);
MlirValue translate_element(Function *function, const IrInstruction *instruction);
MlirValue translate_sequence_element(Function *function, const IrInstruction *instruction);
void translate_copy(Function *function, const IrInstruction *instruction);
void translate_zero(Function *function, const IrInstruction *instruction);
MlirValue translate_literal(Function *function, const IrInstruction *instruction);
