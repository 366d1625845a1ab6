// Operations on known scalars, by the evaluator's own arithmetic, and checks that cannot fail. An operation that would
// fail is left to run.
#include "queries/analysis/facts/solver.h"

// False unless the register is a constant in 0..<2^63.
static bool is_natural(const Solver *solver, IrReg reg, uint64_t *value) {
    Scalar scalar = solver_scalar(solver, reg);
    if (!solver_knows(solver, reg) || !scalar_is_integer(scalar) || scalar_bits(scalar) > 64) return false;
    *value = solver->registers.items[reg].bits;
    return *value <= INT64_MAX;
}

// If not 0, the integer lies in 0..<bound.
static uint64_t bound_of(const Solver *solver, IrReg reg) {
    uint64_t value;
    return is_natural(solver, reg, &value) ? value + 1 : solver_facts(solver, reg)->bound;
}

static bool holds_all_below(Scalar scalar, uint64_t bound) {
    unsigned bits = scalar_bits(scalar) - scalar_is_signed(scalar);
    return scalar_is_integer(scalar) && (bits >= 64 || bound <= (uint64_t)1 << bits);
}

static uint64_t bound_of_result(const Solver *solver, const IrInstruction *instruction) {
    Scalar scalar = solver_scalar(solver, instruction->a);
    uint64_t left = bound_of(solver, instruction->a);
    uint64_t right = bound_of(solver, instruction->b);
    bool is_unsigned = scalar_is_integer(scalar) && !scalar_is_signed(scalar);
    if (!left && is_unsigned && scalar_bits(scalar) < 64) left = (uint64_t)1 << scalar_bits(scalar);
    switch (instruction->op) {
    case IR_AND: return !left || (right && right < left) ? right : left;
    case IR_REMAINDER: return (left || is_unsigned) && right ? right - 1 : 0;
    case IR_MOVE:
    case IR_CONVERT: return holds_all_below(solver_scalar(solver, instruction->r), left) ? left : 0;
    default: return 0;
    }
}

static bool cannot_fail(const Solver *solver, const IrInstruction *instruction) {
    Scalar scalar = solver_scalar(solver, instruction->a);
    uint64_t left = bound_of(solver, instruction->a);
    uint64_t right = bound_of(solver, instruction->b);
    uint64_t divisor;
    uint64_t most;
    switch (instruction->op) {
    case IR_ADD:
        return left && right && !__builtin_add_overflow(left, right - 1, &most) && holds_all_below(scalar, most);
    case IR_DIVIDE:
    case IR_REMAINDER: return is_natural(solver, instruction->b, &divisor) && divisor;
    case IR_SHIFT_LEFT: return !scalar_is_signed(scalar) && right && right <= scalar_bits(scalar);
    case IR_SHIFT_RIGHT: return right && right <= scalar_bits(scalar);
    default: return false;
    }
}

void solve_bounds_check(Solver *solver, IrInstruction *element) {
    uint64_t length;
    uint64_t bound = bound_of(solver, element->b);
    if (!bound || !is_natural(solver, element->c, &length) || bound > length) return;
    element->flags &= ~IR_CHECKED;
    element->c = 0;
}

// Only null is a pointer constant, and no known address is null.
static void solve_pointers(Solver *solver, IrInstruction *instruction) {
    bool is_null = solver_knows(solver, instruction->a);
    if (instruction->op == IR_MOVE && is_null) solver_conclude(solver, instruction, (Bits){{0}});
    if (instruction->op != IR_EQUAL && instruction->op != IR_NOT_EQUAL) return;
    if (!is_null && !solver_knows(solver, instruction->b)) return;
    IrReg other = is_null ? instruction->b : instruction->a;
    bool are_equal = solver_knows(solver, other);
    if (are_equal || solver_facts(solver, other)->address.kind)
        solver_conclude(solver, instruction, (Bits){{are_equal == (instruction->op == IR_EQUAL)}});
}

static bool compute(const Solver *solver, const IrInstruction *instruction, Bits *result) {
    IrReg second = operand_count(instruction) == 2 ? instruction->b : instruction->a;
    if (!solver_knows(solver, instruction->a) || !solver_knows(solver, second)) return false;
    Operand left = constant_operand(solver, instruction->a);
    Operand right = constant_operand(solver, second);
    Scalar to = solver_scalar(solver, instruction->r);
    if (instruction->op < IR_CONVERT && instruction->op != IR_MOVE)
        return arithmetic_apply(instruction, &left, &right, result) == PANIC_NONE;
    if (to == SCALAR_POINTER) return false;
    *result = instruction->op == IR_CONVERT && to != left.scalar ? arithmetic_convert(&left, to) : left.bits;
    return true;
}

void solve_computation(Solver *solver, IrInstruction *instruction) {
    bool is_temporary = solver->registers.items[instruction->r].kind == REGISTER_TEMPORARY;
    if (instruction->flags & IR_CALLS_AT_RUN_TIME || (instruction->op == IR_MOVE && !is_temporary)) return;
    Bits result;
    if (solver_scalar(solver, instruction->a) == SCALAR_POINTER) {
        if (instruction->op == IR_MOVE)
            solver->facts[instruction->r].address = solver_facts(solver, instruction->a)->address;
        solve_pointers(solver, instruction);
    } else if (compute(solver, instruction, &result)) {
        solver_conclude(solver, instruction, result);
    } else {
        if (instruction->flags & IR_CHECKED && cannot_fail(solver, instruction)) instruction->flags &= ~IR_CHECKED;
        if (is_temporary) solver->facts[instruction->r].bound = bound_of_result(solver, instruction);
    }
}
