// Carries facts forward through the blocks that can run. A variable is known within a block from its assignment, and
// everywhere once all its live assignments agree, which may decide more branches in another pass.
#include "queries/analysis/facts/solver.h"

#include "core/base/order.h"
#include "queries/plan/plan.h"
#include "queries/report/depth.h"

#include <stdlib.h>

// Each pass is linear, and stopping early only leaves more to run time.
enum { MOST_PASSES = 8 };

typedef struct {
    IrInstruction *first;
    IrInstruction *last;
    uint32_t entries; // 1 for each jump that leads here, and 2 for each branch
    bool continues;
} Block;

static bool is_variable(const Solver *solver, IrReg reg) {
    return reg && solver->registers.items[reg].kind == REGISTER_VARIABLE;
}

static void read_variables(Solver *solver, IrInstruction *instruction) {
    for (size_t i = operand_count(instruction); i--;) {
        IrReg *operand = operand_at(solver, instruction, i);
        if (!is_variable(solver, *operand)) continue;
        RegisterFacts *variable = &solver->facts[*operand];
        if (variable->is_settled) {
            *operand = variable->only;
        } else if (variable->current_block == solver->block + 1) {
            *operand = variable->current;
        } else {
            variable->is_missed = true;
        }
    }
}

static bool are_equal(const Solver *solver, IrReg left, IrReg right) {
    Bits first = constant_operand(solver, left).bits;
    Bits second = constant_operand(solver, right).bits;
    return memcmp(&first, &second, sizeof first) == 0;
}

static void assign_variable(Solver *solver, const IrInstruction *instruction) {
    RegisterFacts *variable = &solver->facts[instruction->r];
    bool is_known = instruction->op == IR_MOVE && !instruction->flags && solver_knows(solver, instruction->a);
    variable->current = instruction->a;
    variable->current_block = is_known ? solver->block + 1 : 0;
    if (is_known && !variable->only) variable->only = instruction->a;
    variable->varies |= !is_known || !are_equal(solver, variable->only, instruction->a);
}

static void solve_size(Solver *solver, IrInstruction *instruction) {
    const Layout *layout = target_layout(solver->db, instruction->type);
    if (layout->kind != LAYOUT_FAILED) solver_conclude(solver, instruction, (Bits){{layout->size}});
}

static void solve(Solver *solver, IrInstruction *instruction) {
    const InstructionFacts *outcome = &solver->outcomes[instruction - solver->code.items];
    if (outcome->is_gone) return;
    if (solver->is_unchecked) instruction->flags &= ~IR_CHECKED;
    read_variables(solver, instruction);
    IrOp op = instruction->op;
    bool names_instance = op == IR_STATIC || op == IR_CALL;
    if (names_instance && instance_is_too_deep(solver->db, instruction->instance)) {
        // Reported with the function's references.
    } else if (op <= IR_REINTERPRET) {
        solve_computation(solver, instruction);
    } else if (op < IR_SIZE_OF) {
        solve_memory(solver, instruction);
    } else if (op == IR_SIZE_OF) {
        solve_size(solver, instruction);
    } else if (op == IR_CALL && !outcome->result) {
        solve_call(solver, instruction);
    } else if (op == IR_BRANCH && solver_knows(solver, instruction->a)) {
        uint32_t target = solver->registers.items[instruction->a].bits ? instruction->b : instruction->c;
        *instruction = (IrInstruction){.op = IR_JUMP, .node = instruction->node, .a = target};
    }
    if (outcome->result) {
        memory_store_value(solver, solver->arguments.items[instruction->a], outcome->result);
    } else if (!outcome->is_gone) {
        memory_escape(solver, instruction);
    }
    if (is_variable(solver, instruction->r)) assign_variable(solver, instruction);
}

// Label 0, which is always live, stands in for a target that it lacks.
static void targets_of(const IrInstruction *terminator, uint32_t targets[2]) {
    targets[0] = terminator->op == IR_JUMP ? terminator->a : terminator->op == IR_BRANCH ? terminator->b : 0;
    targets[1] = terminator->op == IR_BRANCH ? terminator->c : 0;
}

// A block that only one jump leads to continues the block of that jump. Says whether more do than before.
static bool join_blocks(Solver *solver, Block *blocks) {
    uint32_t label_count = solver->source->function.label_count;
    for (uint32_t label = 0; label < label_count; label++) blocks[label].entries = 0;
    for (uint32_t label = 0; label < label_count; label++) {
        if (!blocks[label].last || (solver->is_live && !solver->is_live[label])) continue;
        uint32_t targets[2];
        targets_of(blocks[label].last, targets);
        blocks[targets[0]].entries += blocks[label].last->op == IR_JUMP ? 1 : 2;
        blocks[targets[1]].entries += 2;
    }
    bool has_news = false;
    for (uint32_t label = 1; label < label_count; label++) {
        has_news |= blocks[label].entries == 1 && !blocks[label].continues;
        blocks[label].continues = blocks[label].entries == 1;
    }
    return has_news;
}

// A block is visited after some path to it, and so after every block that defines a temporary that it reads.
static void solve_blocks(Solver *solver, const Block *blocks) {
    uint32_t label_count = solver->source->function.label_count;
    uint32_t *pending = ARENA_NEW(db_scratch(solver->db), uint32_t, label_count);
    solver->is_live = ARENA_NEW(db_scratch(solver->db), bool, label_count);
    solver->is_live[0] = true;
    solver->wanted.count = 0;
    for (size_t count = 1; count;) {
        uint32_t label = pending[--count];
        if (!blocks[label].continues) solver->block = label;
        for (IrInstruction *instruction = blocks[label].first; instruction != blocks[label].last;)
            solve(solver, ++instruction);
        uint32_t targets[2];
        targets_of(blocks[label].last, targets);
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            if (!solver->is_live[targets[i]]) pending[count++] = targets[i];
            solver->is_live[targets[i]] = true;
        }
    }
}

// Says whether another pass would learn more.
static bool settle_variables(Solver *solver) {
    const IrFunction *source = &solver->source->function;
    bool has_news = false;
    for (IrReg reg = 1; reg < source->registers.count; reg++) {
        RegisterFacts *facts = &solver->facts[reg];
        facts->image = NULL;
        if (!is_variable(solver, reg) || facts->is_settled) continue;
        facts->is_settled = facts->only && !facts->varies && reg > source->parameter_count;
        has_news |= facts->is_settled && facts->is_missed;
        if (!facts->is_settled) *facts = (RegisterFacts){.is_read = facts->is_read};
    }
    return has_news;
}

static void solve_function(Solver *solver) {
    Block *blocks = ARENA_NEW(db_scratch(solver->db), Block, solver->source->function.label_count);
    Block *block = blocks;
    FOR_EACH (instruction, solver->code) {
        if (instruction->op == IR_LABEL) (block = &blocks[instruction->a])->first = instruction;
        block->last = instruction;
    }
    memory_survey(solver);
    join_blocks(solver, blocks);
    bool has_news = true;
    for (unsigned pass = 0; has_news && pass < MOST_PASSES; pass++) {
        solve_blocks(solver, blocks);
        has_news = settle_variables(solver);
        has_news |= join_blocks(solver, blocks);
    }
}

// From the source's code, as they count even where their operands are known.
static void find_odd_widths(Solver *solver) {
    bool is_live = true;
    FOR_EACH (instruction, solver->source->function.code) {
        if (instruction->op == IR_LABEL) is_live = solver->is_live[instruction->a];
        if (is_live && instruction->op == IR_AND && instruction->detail)
            PUSH(solver->db, &solver->odd_widths, (OddWidth){instruction->node, instruction->detail});
    }
}

static InstanceList wanted_statics(Solver *solver) {
    ORDER_DISTINCT(&solver->wanted, instance_compare);
    return (InstanceList){solver->wanted.items, solver->wanted.count};
}

#define COPY(arena, array, span)                                                                                       \
    ((array).items = arena_copy(arena, (span).items, (span).count * sizeof *(span).items),                             \
     (array).count = (array).capacity = (span).count)

Simplified facts_simplify(Db *db, Variant variant) {
    Arena *scratch = db_scratch(db);
    Solver solver = {.db = db,
                     .variant = variant,
                     .source = instance_ir(db, variant.instance),
                     .is_unchecked = plan_current(db)->unchecked};
    const IrFunction *source = &solver.source->function;
    if (!source->code.count) return (Simplified){0};
    COPY(scratch, solver.registers, source->registers);
    COPY(scratch, solver.code, source->code);
    COPY(scratch, solver.arguments, source->arguments);
    COPY(scratch, solver.pool, source->pool);
    solver.facts = ARENA_NEW(scratch, RegisterFacts, source->registers.count + 1);
    solver.outcomes = ARENA_NEW(scratch, InstructionFacts, source->code.count);
    solve_function(&solver);
    if (!plan_current(db)->bit_precise_integers) find_odd_widths(&solver);
    return (Simplified){.ir = {.function = solver_remainder(&solver), .item = solver.source->item},
                        .wanted = wanted_statics(&solver),
                        .odd_widths = {solver.odd_widths.items, solver.odd_widths.count}};
}
