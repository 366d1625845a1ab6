#include "cte/machine/evaluation.h"

Routine *host_routine(Evaluation *evaluation, InstanceId instance) {
    Routine *routine = answers_find(&evaluation->answers, ASK_ROUTINE, instance.hash).routine;
    if (routine) return routine;
    Fingerprint fingerprint = {0};
    const IrFunction *function = evaluation->host.function(evaluation->host.context, instance, &fingerprint);
    if (!function || !function->code.count) evaluation_fail(evaluation, CTE_DEPENDENCY_FAILED, TEXT(""));

    const Bytecode *bytecode = bytecode_for(evaluation->cache, function, fingerprint);
    size_t code_size = bytecode->code.count * sizeof(Instruction);
    routine = heap_alloc(sizeof *routine + code_size);
    *routine = (Routine){.instance = instance,
                         .function = function,
                         .bytecode = bytecode,
                         .frame_cells = bytecode->frame_cells,
                         .cost = steps_for_code(function->code.count)};
    memcpy(routine->code, bytecode->code.items, code_size);
    answers_add(&evaluation->answers, ASK_ROUTINE, instance.hash, (Answer){.routine = routine});
    return routine;
}

static const Layout *ask_layout(Evaluation *evaluation, Question question, TypeId type) {
    const Layout *layout = answers_find(&evaluation->answers, question, type.hash).layout;
    if (layout) return layout;
    const CteHost *host = &evaluation->host;
    layout = (question == ASK_TARGET_LAYOUT ? host->target_layout : host->evaluator_layout)(host->context, type);
    if (!layout || layout->kind == LAYOUT_FAILED) evaluation_fail(evaluation, CTE_DEPENDENCY_FAILED, TEXT(""));
    answers_add(&evaluation->answers, question, type.hash, (Answer){.layout = layout});
    return layout;
}

const Layout *host_layout(Evaluation *evaluation, TypeId type) {
    return ask_layout(evaluation, ASK_EVALUATOR_LAYOUT, type);
}

const Layout *host_target_layout(Evaluation *evaluation, TypeId type) {
    return ask_layout(evaluation, ASK_TARGET_LAYOUT, type);
}
