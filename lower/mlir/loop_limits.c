#include "lower/mlir/loop_limits.h"

#include "lower/mlir/flow.h"

struct LoopLimit {
    const IrInstruction *test;
    uint32_t exit;     // the label that a failed test goes to
    MlirValue storage; // of the test's right operand, which need not dominate the check
};

typedef struct {
    Function *function;
    LoopLimit **limits; // by register: that of a variable since its last write, or of the one that a temporary copies
    bool *is_passed;    // by label
} Search;

static LoopLimit **limit_at(const Function *function, const IrInstruction *instruction) {
    return &function->loop_limits[instruction - function->code->ir.code.items];
}

static LoopLimit *limit_in_force(const Search *search, IrReg reg) {
    LoopLimit *limit = search->limits[reg];
    return limit && !search->is_passed[limit->exit] ? limit : NULL;
}

// A loop with an inclusive end tests its start before it is entered, and by now a constant start has been propagated.
static IrReg tested_register(const IrInstruction *test) {
    return test[-1].op == IR_MOVE && test[-1].a == test->a ? test[-1].r : test->a;
}

// Of nested tests of one variable, the outermost is the loop's.
static void note_test(Search *search, const IrInstruction *test) {
    const Function *function = search->function;
    IrReg tested = tested_register(test);
    const IrRegister *counter = &function->code->ir.registers.items[tested];
    const IrInstruction *branch = test + 1;
    if (branch->op != IR_BRANCH || branch->a != test->r || counter->kind != REGISTER_VARIABLE) return;
    if (!scalar_is_integer(counter->scalar) || limit_in_force(search, tested)) return;
    LoopLimit *limit = search->limits[tested] = ARENA_NEW(function->builder->arena, LoopLimit, 1);
    *limit = (LoopLimit){.test = test, .exit = branch->c};
}

static void pair_check(const Search *search, const IrInstruction *element) {
    Function *function = search->function;
    Builder *builder = function->builder;
    LoopLimit *limit = limit_in_force(search, element->b);
    if (!limit) return;
    *limit_at(function, element) = *limit_at(function, limit->test) = limit;
    if (limit->storage.ptr) return;
    function->skips_checks = true;
    Scalar scalar = register_scalar(function, limit->test->b);
    limit->storage = function_scratch(function, scalar_bits(scalar) / 8, 1);
    mlir_store(builder, limit->storage, mlir_constant(builder, builder->types[scalar], 0), IR_UNALIGNED);
}

void loop_limits_find(Function *function) {
    const IrFunction *ir = &function->code->ir;
    Arena *arena = function->builder->arena;
    const bool *in_loop = flow_instructions_in_loops(ir, arena);
    Search search = {function, ARENA_NEW(arena, LoopLimit *, ir->registers.count),
                     ARENA_NEW(arena, bool, ir->label_count)};
    function->loop_limits = ARENA_NEW(arena, LoopLimit *, ir->code.count);
    FOR_EACH (instruction, ir->code) {
        IrOp op = instruction->op;
        bool has_bounds = op == IR_SEQUENCE_ELEMENT || (op == IR_ELEMENT && instruction->c);
        if (op == IR_LABEL) search.is_passed[instruction->a] = true;
        if (op == IR_LESS || op == IR_LESS_EQUAL) note_test(&search, instruction);
        if (has_bounds && instruction->flags & IR_CHECKED && in_loop[instruction - ir->code.items])
            pair_check(&search, instruction);
        bool copies =
            (op == IR_MOVE || op == IR_CONVERT) && ir->registers.items[instruction->r].kind == REGISTER_TEMPORARY;
        search.limits[instruction->r] = copies ? search.limits[instruction->a] : NULL;
    }
}

void loop_limits_record(Function *function, const IrInstruction *test) {
    const LoopLimit *limit = function->loop_limits ? *limit_at(function, test) : NULL;
    if (limit) mlir_store(function->builder, limit->storage, register_read(function, test->b), IR_UNALIGNED);
}

MlirBlock loop_limits_skip_check(Function *function, const IrInstruction *element, MlirValue index, MlirValue length) {
    const LoopLimit *limit = function->loop_limits ? *limit_at(function, element) : NULL;
    if (!limit) return (MlirBlock){0};
    Builder *builder = function->builder;
    Scalar scalar = register_scalar(function, limit->test->b);
    MlirValue end = mlir_load(builder, limit->storage, builder->types[scalar], IR_UNALIGNED);
    end = mlir_resize(builder, end, scalar_is_signed(scalar), mlirValueGetType(index));
    bool is_inclusive = limit->test->op == IR_LESS_EQUAL;
    MlirValue is_covered = mlir_compare(builder, is_inclusive ? UNSIGNED_LESS : UNSIGNED_LESS_EQUAL, end, length);
    MlirValue is_within = mlir_compare(builder, is_inclusive ? UNSIGNED_LESS_EQUAL : UNSIGNED_LESS, index, end);
    MlirRegion region = mlirBlockGetParentRegion(builder->block);
    MlirBlock check = mlir_block(region);
    MlirBlock next = mlir_block(region);
    mlir_branch(builder, mlir_binary(builder, "llvm.and", is_covered, is_within), next, check);
    builder->block = check;
    return next;
}
