// Steps by function. A profiled evaluation is given no fuel in advance, so each charge passes through here, and the
// dispatch loop does not know of it.
#include "cte/machine/evaluation.h"

void cte_profile(Evaluation *evaluation) {
    evaluation->is_profiled = true;
    evaluation->steps_granted = 0;
    evaluation->fuel = 0;
}

void profile_charge(Evaluation *evaluation, uint64_t steps) {
    if (!evaluation->call) return;
    const Instruction *at = evaluation->at;
    bool is_call = at->op == OP_CALL || at->op == OP_CALL_POINTER;
    Routine *routine = is_call ? at->callee : evaluation->call->routine;
    routine->steps += steps;
    routine->calls += is_call;
}

CteCosts cte_costs(Evaluation *evaluation, InstanceId root) {
    const Answers *answers = &evaluation->answers;
    Array(CteCost) costs = {0};
    CteCost rest = {root, evaluation->steps_granted - (uint64_t)evaluation->fuel, 1};
    for (uint32_t i = 0; i < answers->capacity; i++) {
        if (answers->entries[i].question != ASK_ROUTINE) continue;
        const Routine *routine = answers->entries[i].answer.routine;
        if (routine->instance.hash == root.hash) continue;
        ARRAY_PUSH(&evaluation->arena, &costs, (CteCost){routine->instance, routine->steps, routine->calls});
        rest.steps -= routine->steps;
    }
    ARRAY_PUSH(&evaluation->arena, &costs, rest);
    return (CteCosts){costs.items, costs.count};
}
