#include "cte/machine/evaluation.h"

#include "core/base/invariant.h"

#include <stdlib.h>

enum { STEPS_BETWEEN_POLLS = 1 << 18 };

// What the memory budget is charged for a Call. It is not sizeof(Call), which would depend on the host.
enum { CALL_OVERHEAD = 24 };

static uint64_t steps_spent(const Evaluation *evaluation) {
    return evaluation->steps_granted - (uint64_t)evaluation->fuel;
}

static void grant_steps(Evaluation *evaluation, uint64_t spent) {
    uint64_t left = evaluation->is_profiled ? 0 : evaluation->budgets[BUDGET_STEPS] - spent;
    evaluation->fuel = left < STEPS_BETWEEN_POLLS ? (int64_t)left : STEPS_BETWEEN_POLLS;
    evaluation->steps_granted = spent + (uint64_t)evaluation->fuel;
}

Evaluation *cte_create(CteCache *cache, const CteHost *host, unsigned pointer_bits,
                       const uint64_t budgets[BUDGET_COUNT]) {
    Evaluation *evaluation = heap_alloc(sizeof *evaluation);
    *evaluation = (Evaluation){.host = *host, .cache = cache, .word_mask = UINT64_MAX >> (64 - pointer_bits)};
    memcpy(evaluation->budgets, budgets, sizeof evaluation->budgets);
    memory_start(&evaluation->memory);
    grant_steps(evaluation, 0);
    return evaluation;
}

void cte_destroy(Evaluation *evaluation) {
    if (!evaluation) return;
    memory_destroy(&evaluation->memory);
    answers_free(&evaluation->answers);
    arena_free(&evaluation->arena);
    free(evaluation->stack);
    free(evaluation->calls);
    free(evaluation);
}

void evaluation_refuel(Evaluation *evaluation) {
    uint64_t spent = steps_spent(evaluation);
    if (evaluation->is_profiled) profile_charge(evaluation, (uint64_t)-evaluation->fuel);
    if (spent > evaluation->budgets[BUDGET_STEPS]) evaluation_exceed(evaluation, BUDGET_STEPS);
    grant_steps(evaluation, spent);
    if (spent - evaluation->steps_polled < STEPS_BETWEEN_POLLS) return;
    evaluation->steps_polled = spent;
    evaluation->host.poll(evaluation->host.context, spent);
}

static size_t depth_of(const Evaluation *evaluation) {
    return evaluation->call ? (size_t)(evaluation->call - evaluation->calls) + 1 : 0;
}

// The outermost call is the required expression itself, and does not count against the budget.
static void grow_calls(Evaluation *evaluation) {
    size_t depth = depth_of(evaluation);
    uint64_t budget = evaluation->budgets[BUDGET_DEPTH];
    if (depth > budget) evaluation_exceed(evaluation, BUDGET_DEPTH);
    size_t capacity = 1 + (2 * depth < budget ? 2 * depth : budget);
    evaluation_charge_memory(evaluation, (capacity - depth) * CALL_OVERHEAD);
    evaluation->calls = heap_resize(evaluation->calls, capacity * sizeof(Call));
    evaluation->calls_end = evaluation->calls + capacity;
    if (depth) evaluation->call = evaluation->calls + depth - 1;
}

// New cells are zeroed, so a register that is read before it is written gives the same in every run.
static void grow_stack(Evaluation *evaluation, size_t cells) {
    size_t base = (size_t)(evaluation->frame - evaluation->stack);
    size_t old_capacity = (size_t)(evaluation->stack_end - evaluation->stack);
    size_t capacity = base + cells + old_capacity / 2;
    evaluation_charge_memory(evaluation, (capacity - old_capacity) * sizeof(Cell));
    evaluation->stack = heap_resize(evaluation->stack, capacity * sizeof(Cell));
    memset(evaluation->stack + old_capacity, 0, (capacity - old_capacity) * sizeof(Cell));
    evaluation->stack_end = evaluation->stack + capacity;
    evaluation->frame = evaluation->stack + base;
}

void evaluation_make_room(Evaluation *evaluation, size_t cells) {
    if (!evaluation->call || evaluation->call + 1 == evaluation->calls_end) grow_calls(evaluation);
    if (cells > (size_t)(evaluation->stack_end - evaluation->frame)) grow_stack(evaluation, cells);
}

static CteFrame describe_call(const Evaluation *evaluation, const Call *call, const Cell *frame) {
    const Routine *routine = call->routine;
    bool is_running = call == evaluation->call;
    const IrInstruction *instruction =
        &routine->function->code.items[origin_of(routine, is_running ? evaluation->at : call[1].site)->main];
    if (is_running && evaluation->replaying) instruction = evaluation->replaying;
    CteFrame described = {.function = routine->instance, .node = instruction->node};
    for (size_t i = 0; i < routine->function->parameter_count && i < CTE_ARGUMENTS_SHOWN; i++) {
        described.arguments[i] = frame[routine->bytecode->homes[1 + i]];
    }
    return described;
}

static void describe_calls(Evaluation *evaluation, CteResult *result) {
    size_t depth = depth_of(evaluation);
    size_t shown = depth < 2 * CTE_FRAMES_SHOWN ? depth : 2 * CTE_FRAMES_SHOWN;
    CteFrame *frames = ARENA_NEW(&evaluation->arena, CteFrame, shown);
    result->frames.items = frames;
    result->frames_omitted = depth - shown;
    const Cell *frame = evaluation->stack;
    for (size_t i = 0; i < depth; i++) {
        if (i) frame += evaluation->calls[i].site->a;
        if (i >= CTE_FRAMES_SHOWN && i + CTE_FRAMES_SHOWN < depth) continue;
        frames[result->frames.count++] = describe_call(evaluation, &evaluation->calls[i], frame);
    }
}

void evaluation_stop(Evaluation *evaluation, CteResult failure) {
    failure.steps = steps_spent(evaluation);
    failure.text = text_copy(&evaluation->arena, failure.text);
    describe_calls(evaluation, &failure);
    evaluation->failure = arena_copy(&evaluation->arena, &failure, sizeof failure);
    longjmp(*evaluation->exit, 1);
}

void evaluation_fail(Evaluation *evaluation, CteStatus status, Text text) {
    evaluation_stop(evaluation, (CteResult){.status = status, .text = text});
}

void evaluation_exceed(Evaluation *evaluation, Budget budget) {
    evaluation_stop(evaluation, (CteResult){.status = CTE_OVER_BUDGET, .budget = budget});
}

static Value run(Evaluation *evaluation, InstanceId function, TypeId type) {
    Routine *routine = host_routine(evaluation, function);
    INVARIANT(routine->function->parameter_count == 1);
    uint64_t size = host_layout(evaluation, type)->size;
    if (size > evaluation->budgets[BUDGET_VALUE_SIZE]) evaluation_exceed(evaluation, BUDGET_VALUE_SIZE);
    Pointer result = memory_allocate(evaluation, STORAGE_RESULT, type, size);

    evaluation_charge_steps(evaluation, routine->cost);
    evaluation_make_room(evaluation, routine->frame_cells);
    memcpy(evaluation->frame, &result, sizeof result);
    evaluation->call = evaluation->calls;
    *evaluation->call = (Call){.routine = routine};
    evaluation->at = routine->code;
    dispatch_run(evaluation);
    evaluation->call = NULL;
    return memory_freeze(evaluation, result);
}

CteResult cte_evaluate(Evaluation *evaluation, InstanceId function, TypeId type) {
    INVARIANT(!evaluation->exit);
    jmp_buf exit;
    evaluation->exit = &exit;
    if (setjmp(exit)) return *evaluation->failure;
    Value value = run(evaluation, function, type);
    // The value is a copy, and the host may make more before it destroys the evaluation.
    memory_destroy(&evaluation->memory);
    evaluation->memory = (Memory){0};
    return (CteResult){.value = value, .steps = steps_spent(evaluation)};
}
