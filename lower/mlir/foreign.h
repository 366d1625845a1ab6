// Calls by C's convention, in both directions, and inline assembly.
#pragma once

#include "lower/mlir/function.h"

// The function's IR_FOREIGN_ENTRY, or NULL if it is called by Sec's convention.
const IrInstruction *foreign_entry(const IrFunction *ir);
// The type of a function that has one. Its attributes are added to `details`.
MlirType foreign_entry_type(const Builder *builder, const IrFunction *ir, Operation *details);
// Makes the arguments of its entry block, and gives the parameters their values.
void foreign_receive(Function *function);
void foreign_return(Function *function, IrReg value);
void translate_foreign_call(Function *function, const IrInstruction *instruction);

// assembly.c
// The text of an IR_ASSEMBLY as LLVM wants it, in the arena.
Text assembly_template(Arena *arena, const IrFunction *ir, const IrInstruction *instruction);
// The first directive in it that does more than emit bytes, which object code has no place for; else empty.
Text assembly_unsupported_directive(const IrFunction *ir, const IrInstruction *instruction);
void translate_assembly_statement(Function *function, const IrInstruction *instruction);
