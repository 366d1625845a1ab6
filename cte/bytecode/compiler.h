// What the parts of the bytecode compiler share. All of its memory is in the scratch arena.
#pragma once

#include "cte/bytecode/bytecode.h"

// Cells for the constant operands that an opcode has no room for, and for results that nobody wants.
enum { SCRATCH_CELLS = 6 };

typedef struct {
    Arena *arena;
    const IrFunction *function;

    uint32_t *homes; // by register
    uint32_t *uses;  // by register: how many operands name it
    uint32_t scratch;
    uint32_t outgoing; // where arguments go, and so where a callee's frame starts
    uint32_t frame_cells;

    Array(Instruction) code;
    Array(Origin) origins;

    // The group of IR instructions that is becoming one instruction.
    Origin group;
    uint32_t scratch_used;
    IrReg copy, original; // the group starts with a copy that is not made, as its one reader can read the original
} Compiler;

static inline const IrRegister *register_of(const Compiler *compiler, IrReg reg) {
    return &compiler->function->registers.items[reg];
}

static inline Scalar scalar_of(const Compiler *compiler, IrReg reg) {
    return reg ? register_of(compiler, reg)->scalar : SCALAR_NONE;
}

static inline bool is_constant(const Compiler *compiler, IrReg reg) {
    return reg && register_of(compiler, reg)->kind == REGISTER_CONSTANT;
}

static inline bool is_narrow_integer(Scalar scalar) {
    return scalar_is_integer(scalar) && cells_of(scalar) == 1;
}

// Whether a result is read by `operand` and by nothing else, so that it need not be stored.
static inline bool only_feeds(const Compiler *compiler, IrReg result, IrReg operand) {
    return result && result == operand && register_of(compiler, result)->kind == REGISTER_TEMPORARY &&
           compiler->uses[result] == 1;
}

// The member of a TYPED family that suits a scalar of one cell. Bools and floats count as unsigned.
static inline unsigned typed_member(Scalar scalar) {
    return (scalar_is_signed(scalar) ? 0 : 4) + __builtin_ctz(scalar_bits(scalar) / 8);
}

// The last instruction of the group, and the one after it.
static inline const IrInstruction *group_last(const Compiler *compiler) {
    return &compiler->function->code.items[compiler->group.end - 1];
}

static inline const IrInstruction *group_next(const Compiler *compiler) {
    return group_last(compiler) + 1;
}

// frame.c
void compiler_plan_frame(Compiler *compiler);
// How many operands of an instruction name `reg`.
unsigned compiler_count_reads(const Compiler *compiler, const IrInstruction *instruction, IrReg reg);

// emit.c
// Starts a group at an index of the IR, and gives its main instruction.
const IrInstruction *compiler_start_group(Compiler *compiler, uint32_t index);
// The cell that holds an operand. A constant is first put in the scratch cells.
uint32_t compiler_operand(Compiler *compiler, IrReg reg);
// The cell for the result of the group's last instruction. A move of that result joins the group.
uint32_t compiler_result(Compiler *compiler);
void compiler_emit(Compiler *compiler, Instruction instruction);
void compiler_emit_unlinked(Compiler *compiler, Instruction instruction);
void compiler_emit_replay(Compiler *compiler);
void compiler_emit_move(Compiler *compiler, uint32_t cell, IrReg source);
// Emits a member of a BINARY family, with `right` as its last operand.
void compiler_emit_binary(Compiler *compiler, Instruction instruction, IrReg right);
// Whether an instruction's result has the same cells as its operand.
bool compiler_is_copy(const Compiler *compiler, const IrInstruction *instruction);

// Each emits the group that starts with `instruction`.
void compiler_select(Compiler *compiler, const IrInstruction *instruction);        // select.c
void compiler_select_access(Compiler *compiler, const IrInstruction *instruction); // access.c

// blocks.c
void compiler_emit_blocks(Compiler *compiler);
