#include "lower/mlir/descriptors.h"

typedef struct {
    const IrFunction *ir;
    IrReg *owners;                 // by register: the parameter that it points into, or 0
    bool *is_indexed, *may_change; // by parameter
} Uses;

// An operand that is really a label or a count may be taken for a register, which only loses a copy.
static void note_other_use(const Uses *uses, IrReg reg) {
    if (reg < uses->ir->registers.count) uses->may_change[uses->owners[reg]] = true;
}

static void note_instruction(const Uses *uses, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    if (op == IR_SEQUENCE_ELEMENT) {
        uses->is_indexed[instruction->a <= uses->ir->parameter_count ? instruction->a : 0] = true;
    } else if (op == IR_FIELD && uses->ir->registers.items[instruction->r].kind == REGISTER_TEMPORARY) {
        uses->owners[instruction->r] = uses->owners[instruction->a];
    } else if (op == IR_COPY) {
        note_other_use(uses, instruction->a);
    } else if (op != IR_LOAD && !ir_has_arguments(op) && (op < IR_LABEL || op == IR_RETURN)) {
        note_other_use(uses, instruction->a);
        note_other_use(uses, instruction->b);
    }
}

void descriptors_copy_parameters(Function *function) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    size_t count = ir->parameter_count + 1;
    Uses uses = {ir, ARENA_NEW(builder->arena, IrReg, ir->registers.count), ARENA_NEW(builder->arena, bool, count),
                 ARENA_NEW(builder->arena, bool, count)};
    for (IrReg reg = 1; reg < count; reg++) uses.owners[reg] = reg;
    FOR_EACH (instruction, ir->code) note_instruction(&uses, instruction);
    FOR_EACH (argument, ir->arguments) note_other_use(&uses, *argument);
    uint32_t word = builder->target->word_size;
    for (IrReg reg = 1; reg < count; reg++) {
        const IrRegister *parameter = &ir->registers.items[reg];
        if (!parameter->is_aggregate || parameter->kind != REGISTER_TEMPORARY) continue;
        if (!uses.is_indexed[reg] || uses.may_change[reg]) continue;
        MlirValue copy = function->registers[reg].descriptor = function_scratch(function, 2 * (uint64_t)word, word);
        MlirValue original = register_read(function, reg);
        mlir_store(builder, copy, mlir_load(builder, original, builder->types[SCALAR_POINTER], 0), 0);
        MlirValue length = mlir_load(builder, mlir_offset(builder, original, word), builder->types[builder->word], 0);
        mlir_store(builder, mlir_offset(builder, copy, word), length, 0);
    }
}

MlirValue descriptors_address(Function *function, IrReg descriptor) {
    MlirValue copy = function->registers[descriptor].descriptor;
    return copy.ptr ? copy : register_read(function, descriptor);
}
