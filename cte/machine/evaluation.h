// The state of one evaluation, its budgets, and its questions to the host. It owns all of its memory at every moment,
// as a failure leaves by longjmp, and so may the host.
#pragma once

#include "cte/machine/answers.h"
#include "cte/memory/memory.h"

#include <setjmp.h>

// A function with this evaluation's own copy of its code, which linking changes.
struct Routine {
    InstanceId instance;
    const IrFunction *function;
    const Bytecode *bytecode;
    uint32_t frame_cells;
    uint32_t cost;         // of a call
    uint64_t steps, calls; // if the evaluation is profiled
    Instruction code[];
};

// It is kept apart from the frames, so that no register ever holds a host address.
typedef struct {
    Instruction *site; // in the caller
    Routine *routine;
    uint32_t last_slot; // an index into the objects
} Call;

struct Evaluation {
    Memory memory;
    uint64_t word_mask; // the target's largest address or length

    // The dispatch loop keeps these in registers, and saves them before it calls anything.
    Instruction *at;
    Cell *frame;
    Call *call;   // the running one; NULL if there is none
    int64_t fuel; // steps until the next poll, or until the budget ends

    const IrInstruction *replaying; // if set, more exact than `at`
    Cell *stack, *stack_end;
    Call *calls, *calls_end;

    uint64_t steps_granted; // those spent, plus `fuel`
    uint64_t steps_polled;  // those spent at the last poll
    bool is_profiled;
    uint64_t bytes_used;
    uint64_t budgets[BUDGET_COUNT];

    CteHost host;
    CteCache *cache;
    Answers answers;
    Arena arena; // for what a small evaluation needs only as it ends
    const CteResult *failure;
    jmp_buf *exit;
};

static inline const Origin *origin_of(const Routine *routine, const Instruction *instruction) {
    return &routine->bytecode->origins[instruction - routine->code];
}

// evaluation.c
// Adds the calls in progress to `failure`, and returns it from cte_evaluate.
_Noreturn void evaluation_stop(Evaluation *evaluation, CteResult failure);
_Noreturn void evaluation_fail(Evaluation *evaluation, CteStatus status, Text text);
_Noreturn void evaluation_exceed(Evaluation *evaluation, Budget budget);
// For when `fuel` is negative.
void evaluation_refuel(Evaluation *evaluation);
// Makes room for one more call, whose frame ends `cells` after the start of the running one. The stacks may move.
void evaluation_make_room(Evaluation *evaluation, size_t cells);

static inline void evaluation_charge_steps(Evaluation *evaluation, uint64_t steps) {
    evaluation->fuel -= (int64_t)steps;
    if (evaluation->fuel < 0) evaluation_refuel(evaluation);
}

static inline void evaluation_charge_memory(Evaluation *evaluation, uint64_t size) {
    if (size > evaluation->budgets[BUDGET_MEMORY] - evaluation->bytes_used)
        evaluation_exceed(evaluation, BUDGET_MEMORY);
    evaluation->bytes_used += size;
}

// host.c. Each asks once, and fails the evaluation if the answer is a failed one.
Routine *host_routine(Evaluation *evaluation, InstanceId instance);
const Layout *host_layout(Evaluation *evaluation, TypeId type);
const Layout *host_target_layout(Evaluation *evaluation, TypeId type);

// bytes.c. Runs the OP_ON_BYTES at `at`.
void bytes_run(Evaluation *evaluation);

// profile.c. Gives steps that were just charged to the running function, or to the one that it is calling.
void profile_charge(Evaluation *evaluation, uint64_t steps);

// dispatch.c. Runs from `at` until the outermost call returns.
void dispatch_run(Evaluation *evaluation);
