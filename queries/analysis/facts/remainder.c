// What remains of a solved function: the instructions of live blocks that have an effect, and those that they need.
#include "queries/analysis/facts/changes.h"
#include "queries/analysis/facts/solver.h"
#include "queries/analysis/graph/graph.h"
#include "queries/report/depth.h"
#include "queries/values/inspect.h"

typedef struct {
    Solver *solver;
    uint32_t *last_writer;    // by register: an instruction, plus 1; 0 once the register is needed
    uint32_t *earlier_writer; // by instruction, likewise
    bool *is_kept;            // by instruction
    Array(uint32_t) pending;
    Array(IrInstruction) code;
    NodeRef node;
} Sweep;

static bool is_folded(const Solver *solver, const IrInstruction *instruction) {
    return solver->outcomes[instruction - solver->code.items].result != NULL;
}

static IrReg slot_at(const Solver *solver, IrReg address) {
    return solver_facts(solver, address)->slot;
}

// Code that is not folded may be stepped through in a debugger, so its assignments stay.
static IrReg result_unless_observed(const Solver *solver, const IrInstruction *instruction) {
    bool is_variable = solver->registers.items[instruction->r].kind == REGISTER_VARIABLE;
    return is_variable && solver->variant.using == USING_CONSTANTS ? 0 : instruction->r;
}

// Such a static must stay live although its reads fold.
static bool has_observable_end(Db *db, InstanceId instance) {
    return !instance_is_too_deep(db, instance) && shutdown_is_observable(db, static_value(db, instance)->type);
}

// The register or slot that the instruction exists for; none if it has an effect of its own.
static IrReg purpose_of(Solver *solver, IrInstruction *instruction) {
    if (instruction->flags & (IR_CHECKED | IR_VOLATILE | IR_CALLS_AT_RUN_TIME)) return 0;
    if (is_folded(solver, instruction)) return slot_at(solver, solver->arguments.items[instruction->a]);
    switch (instruction->op) {
    case IR_RESERVE:
    case IR_STORE:
    case IR_COPY:
    case IR_ZERO: return slot_at(solver, instruction->a);
    case IR_STATIC:
        if (changes_include(solver->db, solver->variant.instance, instruction)) instruction->detail = STATIC_IS_CHANGED;
        return instruction->detail || has_observable_end(solver->db, instruction->instance) ? 0 : instruction->r;
    default: return instruction->op <= IR_DIFFERENCE ? result_unless_observed(solver, instruction) : 0;
    }
}

static void keep(Sweep *sweep, uint32_t index) {
    sweep->is_kept[index] = true;
    PUSH(sweep->solver->db, &sweep->pending, index);
}

static void need(Sweep *sweep, IrReg reg) {
    for (uint32_t writer = sweep->last_writer[reg]; writer; writer = sweep->earlier_writer[writer - 1])
        keep(sweep, writer - 1);
    sweep->last_writer[reg] = 0;
}

static bool is_idle(Solver *solver, const IrInstruction *instruction) {
    if (instruction->op == IR_FORBID) return !instruction->detail;
    return instruction->op == IR_CALL && !is_folded(solver, instruction) &&
           !instance_is_too_deep(solver->db, instruction->instance) && call_is_removable(solver, instruction);
}

static void mark(Sweep *sweep) {
    Solver *solver = sweep->solver;
    bool is_live = true;
    for (uint32_t index = 0; index < solver->code.count; index++) {
        IrInstruction *instruction = &solver->code.items[index];
        if (instruction->op == IR_LABEL) is_live = solver->is_live[instruction->a];
        if (!is_live || solver->outcomes[index].is_gone || is_idle(solver, instruction)) continue;
        IrReg purpose = purpose_of(solver, instruction);
        if (purpose) {
            sweep->earlier_writer[index] = sweep->last_writer[purpose];
            sweep->last_writer[purpose] = index + 1;
        } else {
            keep(sweep, index);
        }
    }
    while (sweep->pending.count) {
        IrInstruction *instruction = &solver->code.items[sweep->pending.items[--sweep->pending.count]];
        size_t count = is_folded(solver, instruction) ? 1 : operand_count(instruction);
        for (size_t i = 0; i < count; i++) need(sweep, *operand_at(solver, instruction, i));
    }
}

static void emit(Sweep *sweep, IrInstruction instruction) {
    instruction.node = sweep->node;
    PUSH(sweep->solver->db, &sweep->code, instruction);
}

static IrReg emit_address(Sweep *sweep, IrInstruction instruction) {
    Solver *solver = sweep->solver;
    instruction.r = (IrReg)solver->registers.count;
    PUSH(solver->db, &solver->registers, (IrRegister){.kind = REGISTER_TEMPORARY, .scalar = SCALAR_POINTER});
    emit(sweep, instruction);
    return instruction.r;
}

static IrReg scalar_of_part(Sweep *sweep, ValuePart part, Scalar scalar) {
    Solver *solver = sweep->solver;
    const ValueLink *link = part_link(part);
    if (!link) {
        Bits bits;
        constant_from_bytes(scalar, part_bytes(part), &bits);
        return constant_add(solver, scalar, bits);
    }
    const ValueObject *text = &part.value->objects.items[link->target];
    IrInstruction literal = {.op = IR_LITERAL, .c = (uint32_t)text->size, .immediate = solver->pool.count};
    for (size_t i = 0; i < text->size; i++) PUSH(solver->db, &solver->pool, part.value->bytes.items[text->start + i]);
    return emit_address(sweep, literal);
}

static void store_part(Sweep *sweep, ValuePart part, IrReg address) {
    Db *db = sweep->solver->db;
    const Layout *layout = evaluator_layout(db, part.type);
    if (!layout->size) return;
    if (layout->kind == LAYOUT_SCALAR)
        emit(sweep, (IrInstruction){.op = IR_STORE, .a = address, .b = scalar_of_part(sweep, part, layout->scalar)});
    for (uint64_t i = 0; i < layout->length; i++) {
        IrReg index = constant_add(sweep->solver, SCALAR_U32, (Bits){{i}});
        IrInstruction element = {.op = IR_ELEMENT, .a = address, .b = index, .type = layout->element};
        store_part(sweep, part_element(db, part, layout->element, i), emit_address(sweep, element));
    }
    uint64_t payload = layout->kind == LAYOUT_UNION ? part_unsigned(db, part_field(db, part, 0)) + 1 : 0;
    for (uint32_t i = 0; i < layout->fields.count; i++) {
        if (payload && i && i != payload) continue;
        IrInstruction field = {.op = IR_FIELD, .a = address, .c = i, .type = part.type};
        store_part(sweep, part_field(db, part, i), emit_address(sweep, field));
    }
}

static void emit_kept(Sweep *sweep, const uint32_t *labels, bool *is_reserved) {
    Solver *solver = sweep->solver;
    for (size_t index = 0; index < solver->code.count; index++) {
        if (!sweep->is_kept[index]) continue;
        IrInstruction instruction = solver->code.items[index];
        sweep->node = instruction.node;
        if (instruction.op == IR_RESERVE) is_reserved[instruction.a] = true;
        if (instruction.op == IR_AND) instruction.detail = 0;
        if (instruction.op == IR_LABEL || instruction.op == IR_JUMP) instruction.a = labels[instruction.a];
        if (instruction.op == IR_BRANCH) {
            instruction.b = labels[instruction.b];
            instruction.c = labels[instruction.c];
        }
        const Value *result = solver->outcomes[index].result;
        if (result) {
            store_part(sweep, value_whole(result), solver->arguments.items[instruction.a]);
        } else {
            emit(sweep, instruction);
        }
    }
}

IrFunction solver_remainder(Solver *solver) {
    Arena *scratch = db_scratch(solver->db);
    IrFunction function = solver->source->function;
    Sweep sweep = {.solver = solver,
                   .last_writer = ARENA_NEW(scratch, uint32_t, solver->registers.count + 1),
                   .earlier_writer = ARENA_NEW(scratch, uint32_t, solver->code.count),
                   .is_kept = ARENA_NEW(scratch, bool, solver->code.count)};
    mark(&sweep);
    uint32_t *labels = ARENA_NEW(scratch, uint32_t, function.label_count);
    uint32_t label_count = 0;
    for (uint32_t label = 0; label < function.label_count; label++) {
        if (solver->is_live[label]) labels[label] = label_count++;
    }
    bool *is_reserved = ARENA_NEW(scratch, bool, function.registers.count + 1);
    ARRAY_RESERVE(scratch, &sweep.code, solver->code.count);
    emit_kept(&sweep, labels, is_reserved);
    for (IrReg reg = 1; reg < function.registers.count; reg++) {
        if (solver->registers.items[reg].kind == REGISTER_SLOT && !is_reserved[reg])
            solver->registers.items[reg] = (IrRegister){.kind = REGISTER_CONSTANT, .scalar = SCALAR_POINTER};
    }
    return (IrFunction){.parameter_count = function.parameter_count,
                        .label_count = label_count,
                        .result = function.result,
                        .registers = {solver->registers.items, solver->registers.count},
                        .code = {sweep.code.items, sweep.code.count},
                        .arguments = {solver->arguments.items, solver->arguments.count},
                        .pool = {solver->pool.items, solver->pool.count}};
}
