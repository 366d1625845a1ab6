#include "cte/machine/link.h"

#include "core/base/invariant.h"
#include "cte/machine/replay.h"

static const IrInstruction *main_instruction(const Evaluation *evaluation) {
    const Routine *routine = evaluation->call->routine;
    return &routine->function->code.items[origin_of(routine, evaluation->at)->main];
}

static bool suits_call(const Evaluation *evaluation, const IrFunction *callee) {
    const IrFunction *caller = evaluation->call->routine->function;
    const IrInstruction *call = main_instruction(evaluation);
    if (callee->parameter_count != call->b) return false;
    for (uint32_t i = 0; i < call->b; i++) {
        IrReg argument = caller->arguments.items[call->a + i];
        if (caller->registers.items[argument].scalar != callee->registers.items[1 + i].scalar) return false;
    }
    return !call->r || caller->registers.items[call->r].scalar == callee->result;
}

void link_function_pointer(Evaluation *evaluation) {
    Instruction *call = evaluation->at;
    Pointer pointer = {evaluation->frame[call->b], evaluation->frame[call->b + 1]};
    if (pointer.handle == ADDRESS_HANDLE)
        evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("a call to a target address"));
    if (pointer.handle == NULL_HANDLE)
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("a call through a null pointer"));
    const Object *object = memory_find(&evaluation->memory, pointer.handle);
    if (!object || object->storage != STORAGE_FUNCTION || pointer.offset) {
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("a call of something that is not a function"));
    }
    Routine *callee = host_routine(evaluation, object->instance);
    if (!suits_call(evaluation, callee->function)) {
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("a call of a function of another type"));
    }
    call->callee = callee;
    call->high = pointer.handle;
}

// The distance that a displacement adds, or the stride of an indexing.
static uint64_t distance_of(Evaluation *evaluation, const IrInstruction *step, bool is_displacement) {
    const Layout *layout = host_layout(evaluation, step->type);
    uint64_t distance = step->op == IR_FIELD ? replay_field_offset(layout, step->c) : layout->size;
    if (step->op == IR_FIELD || !is_displacement || distance > UINT32_MAX) return distance;
    return distance * evaluation->call->routine->function->registers.items[step->b].bits;
}

// False if the distances are too large for the instruction.
static bool link_path(Evaluation *evaluation, const Origin *origin, Instruction *access) {
    const IrFunction *function = evaluation->call->routine->function;
    bool is_past_descriptor = false;
    for (uint32_t index = origin->main; index < origin->end; index++) {
        const IrInstruction *step = &function->code.items[index];
        if (step->op < IR_FIELD || step->op > IR_SEQUENCE_ELEMENT) break;
        bool is_displacement = bytecode_is_displacement(function, step);
        uint64_t distance = distance_of(evaluation, step, is_displacement);
        if (distance > UINT32_MAX - access->displacement) return false;
        if (!is_displacement)
            access->stride = (uint32_t)distance;
        else if (is_past_descriptor)
            access->k += distance;
        else
            access->displacement += (uint32_t)distance;
        is_past_descriptor |= step->op == IR_SEQUENCE_ELEMENT;
    }
    return true;
}

// Fills in an instruction that has just been replayed. False if it must always be.
static bool link_replayed(Evaluation *evaluation, const Origin *origin, Instruction *instruction) {
    const IrInstruction *source = main_instruction(evaluation);
    switch (source->op) {
    case IR_STATIC ... IR_SIZE_OF:
        instruction->k = evaluation->frame[instruction->r];
        if (origin->op == OP_MOVE_PAIR_LAST) instruction->high = evaluation->frame[instruction->r + 1];
        return true;
    case IR_RESERVE:
        instruction->k =
            host_layout(evaluation, evaluation->call->routine->function->registers.items[source->a].type)->size;
        return true;
    case IR_ALLOCATE:
    case IR_COPY:
    case IR_ZERO: instruction->k = host_layout(evaluation, source->type)->size; return true;
    default: return link_path(evaluation, origin, instruction);
    }
}

void link_instruction(Evaluation *evaluation) {
    Instruction *instruction = evaluation->at;
    const Origin *origin = origin_of(evaluation->call->routine, instruction);
    instruction->op = origin->op;
    if (origin->op == OP_CALL) {
        instruction->callee = host_routine(evaluation, main_instruction(evaluation)->instance);
        INVARIANT(suits_call(evaluation, instruction->callee->function));
    } else if (origin->op == OP_CALL_POINTER) {
        link_function_pointer(evaluation);
    } else {
        replay_instruction(evaluation);
        if (!link_replayed(evaluation, origin, instruction)) instruction->op = OP_REPLAY;
        evaluation->at++;
    }
}
