// Operands, constants, and what the solver may take for granted.
#include "queries/analysis/facts/solver.h"

#include "queries/types/declared.h"

#include <stdlib.h>

size_t operand_count(const IrInstruction *instruction) {
    switch ((IrOp)instruction->op) {
    case IR_MOVE:
    case IR_NEGATE:
    case IR_NOT:
    case IR_CONVERT ... IR_LOAD:
    case IR_FIELD:
    case IR_ALLOCATE:
    case IR_BRANCH:
    case IR_RETURN: return 1;
    case IR_ADD ... IR_REMAINDER:
    case IR_AND ... IR_XOR:
    case IR_SHIFT_LEFT ... IR_OVERFLOWS:
    case IR_STORE:
    case IR_DIFFERENCE:
    case IR_FREE: return 2;
    case IR_ELEMENT ... IR_ZERO: return 3;
    case IR_CALL:
    case IR_ASSEMBLY:
    case IR_SYSTEM_CALL: return instruction->b;
    case IR_CALL_POINTER:
    case IR_CALL_FOREIGN: return instruction->b + 1;
    case IR_STATIC ... IR_SIZE_OF:
    case IR_FOREIGN_ENTRY:
    case IR_FORBID:
    case IR_LABEL:
    case IR_JUMP:
    case IR_PANIC:
    case IR_INVALID: break;
    }
    return 0;
}

IrReg *operand_at(Solver *solver, IrInstruction *instruction, size_t index) {
    if (ir_has_arguments(instruction->op))
        return index < instruction->b ? &solver->arguments.items[instruction->a + index] : &instruction->c;
    return index == 0 ? &instruction->a : index == 1 ? &instruction->b : &instruction->c;
}

Operand constant_operand(const Solver *solver, IrReg constant) {
    const IrRegister *entry = &solver->registers.items[constant];
    Operand operand = {entry->scalar, {{entry->bits}}};
    unsigned bits = scalar_bits(entry->scalar);
    if (bits > 64) memcpy(&operand.bits, solver->pool.items + entry->bits, bits / 8);
    return operand;
}

static IrRegister constant_register(Solver *solver, Scalar scalar, Bits bits) {
    IrRegister constant = {.kind = REGISTER_CONSTANT, .scalar = scalar, .bits = bits.cells[0]};
    if (scalar_bits(scalar) <= 64) return constant;
    constant.bits = solver->pool.count;
    for (size_t i = 0; i < scalar_bits(scalar) / 8; i++) PUSH(solver->db, &solver->pool, ((const uint8_t *)&bits)[i]);
    return constant;
}

IrReg constant_add(Solver *solver, Scalar scalar, Bits bits) {
    PUSH(solver->db, &solver->registers, constant_register(solver, scalar, bits));
    return (IrReg)solver->registers.count - 1;
}

bool constant_from_bytes(Scalar scalar, const uint8_t *bytes, Bits *bits) {
    unsigned width = scalar_bits(scalar);
    *bits = (Bits){{0}};
    memcpy(bits, bytes, width / 8);
    if (scalar_is_signed(scalar) && width < 64)
        bits->cells[0] = (uint64_t)((int64_t)(bits->cells[0] << (64 - width)) >> (64 - width));
    return scalar != SCALAR_BOOL || bits->cells[0] <= 1;
}

void solver_conclude(Solver *solver, IrInstruction *instruction, Bits bits) {
    IrReg result = instruction->r;
    Scalar scalar = solver_scalar(solver, result);
    if (solver->registers.items[result].kind == REGISTER_TEMPORARY) {
        solver->registers.items[result] = constant_register(solver, scalar, bits);
        solver->outcomes[instruction - solver->code.items].is_gone = true;
    } else {
        IrReg constant = constant_add(solver, scalar, bits);
        *instruction = (IrInstruction){.op = IR_MOVE, .node = instruction->node, .r = result, .a = constant};
    }
}

bool solver_may_read(Solver *solver, InstanceId instance) {
    Db *db = solver->db;
    uint64_t using = solver->variant.using;
    if (value_requirement(db, instance) == REQUIRED_MUTABLE_STATIC && !using_has(db, using, instance)) {
        if (using != USING_CONSTANTS) PUSH(db, &solver->wanted, instance);
        return false;
    }
    TypeId type = static_value(db, instance)->type;
    return type.hash && !type_has(db, type, TRAIT_CHANGES_WHEN_SHARED);
}

InstanceList using_statics(Db *db, uint64_t using) {
    if (using <= USING_CALLS) return (InstanceList){0};
    Text bytes = interned_bytes(&db->interner, using);
    return (InstanceList){(const void *)bytes.bytes, bytes.size / sizeof(InstanceId)};
}

bool using_has(Db *db, uint64_t using, InstanceId constant) {
    return instance_list_has(using_statics(db, using), constant);
}

uint64_t using_with(Db *db, uint64_t using, InstanceList constants) {
    Array(InstanceId) all = {0};
    InstanceList known = using_statics(db, using);
    FOR_EACH (instance, known) PUSH(db, &all, *instance);
    FOR_EACH (instance, constants) PUSH(db, &all, *instance);
    if (!all.count) return using;
    qsort(all.items, all.count, sizeof *all.items, instance_compare);
    return db_intern(db, all.items, all.count * sizeof *all.items);
}
