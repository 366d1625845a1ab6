// The evaluator's host: each of its questions is a query.
#include "queries/values/evaluation.h"

#include "core/base/order.h"
#include "queries/ir/instance_ir.h"
#include "queries/layout/layout.h"
#include "queries/plan/plan.h"
#include "queries/report/depth.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/values/stored.h"

#include <stdlib.h>

// The function that evaluation_call or evaluation_try is given. No interned id is this small.
enum { MADE_CALLER = 1 };

// The user's budgets are for what the user requires. These are for what the compiler asks by itself.
static const uint64_t OWN_BUDGETS[BUDGET_COUNT] = {100000000, 1000, 64 << 20, 64 << 20};
static const uint64_t TRIAL_BUDGETS[BUDGET_COUNT] = {50000, 50000, 16 << 20, 64 << 10};

typedef struct {
    Db *db;
    CteHost callbacks;
    InstanceId value; // none for what the compiler asks by itself
    const char *name; // of the value, once it has run for long
    TypeId kept_type; // none if the value is not to be kept
    uint64_t budgets[BUDGET_COUNT];
    Outcome outcome;
    IrFunction caller;
    Value receiver;
    const Trial *trial;
} Host;

static const IrFunction *give_function(void *context, InstanceId function, Fingerprint *fingerprint) {
    static const IrFunction INVALID = {0};
    Host *host = context;
    *fingerprint = (Fingerprint){0};
    if (function.hash == MADE_CALLER) {
        ir_fingerprint(fingerprint, &host->caller);
        return &host->caller;
    }
    const InstanceIr *ir = instance_is_too_deep(host->db, function) ? NULL : instance_ir(host->db, function);
    if (!ir || !ir->function.code.count) {
        host->outcome.failed_function = function;
        return &INVALID;
    }
    *fingerprint = ir->fingerprint;
    return &ir->function;
}

static bool is_mutable(const Host *host, InstanceId instance) {
    Db *db = host->db;
    bool is_declared_mutable = value_requirement(db, instance) == REQUIRED_MUTABLE_STATIC;
    if (!host->trial || instance_is_too_deep(db, instance)) return is_declared_mutable;
    if (is_declared_mutable && !instance_list_has(host->trial->constants, instance)) return true;
    TypeId type = static_value(db, instance)->type;
    return type.hash && type_has(db, type, TRAIT_CHANGES_WHEN_SHARED);
}

static CteStatic give_static(void *context, InstanceId instance) {
    static const Value UNREAD = {0};
    Host *host = context;
    if (SAME(instance, EVALUATION_INPUT)) return (CteStatic){.value = &host->receiver};
    const Value *value = instance_is_too_deep(host->db, instance) ? &UNREAD : static_value(host->db, instance);
    if (is_mutable(host, instance)) return (CteStatic){&UNREAD, true};
    if (!value->type.hash) host->outcome.failed_static = instance;
    return (CteStatic){.value = value};
}

static const Layout *give_layout(Host *host, TypeId type, bool for_evaluator) {
    const Layout *layout = (for_evaluator ? evaluator_layout : target_layout)(host->db, type);
    if (layout->kind == LAYOUT_FAILED) {
        host->outcome.failed_type = type;
        host->outcome.failed_for_evaluator = for_evaluator;
    }
    return layout;
}

static const Layout *give_evaluator_layout(void *context, TypeId type) {
    return give_layout(context, type, true);
}

static const Layout *give_target_layout(void *context, TypeId type) {
    return give_layout(context, type, false);
}

// A value without pointers is canonical as it stands, so a large table is never copied.
static void *give_memory(void *context, size_t size) {
    Host *host = context;
    Db *db = host->db;
    host->outcome.is_kept = host->kept_type.hash && !evaluator_layout(db, host->kept_type)->has_pointers;
    return host->outcome.is_kept && size ? engine_keep(db->engine, NULL, size) : arena_alloc(db_scratch(db), size);
}

static void poll(void *context, uint64_t steps) {
    Host *host = context;
    Db *db = host->db;
    engine_poll(db->engine);
    if (!host->value.hash) return;
    // Naming reads queries, and what a query reads must not depend on whether anyone is watching.
    if (!host->name) host->name = value_name(db, host->value);
    if (db->request->progress) db->request->progress(db->request->context, host->name, steps);
}

static TypeId give_described_type(void *context, InstanceId function) {
    return ir_error_contents(((Host *)context)->db, function);
}

static void release_evaluation(void *evaluation) {
    cte_destroy(evaluation);
}

static Host *create_host(Db *db) {
    Host *host = ARENA_NEW(db_scratch(db), Host, 1);
    host->db = db;
    memcpy(host->budgets, OWN_BUDGETS, sizeof host->budgets);
    host->callbacks =
        (CteHost){host,        give_function, give_static,        give_evaluator_layout, give_target_layout,
                  give_memory, poll,          give_described_type};
    return host;
}

static Evaluation *create_evaluation(const Host *host, const CteHost *callbacks) {
    Db *db = host->db;
    Evaluation *evaluation = cte_create(db->bytecode, callbacks, db->platform->pointer_bits, host->budgets);
    engine_defer(db->engine, release_evaluation, evaluation);
    return evaluation;
}

static Host *create_host_for(Db *db, InstanceId instance) {
    Host *host = create_host(db);
    if (value_requirement(db, instance) == REQUIRED_QUIETLY) return host;
    for (uint64_t budget = 0; budget < BUDGET_COUNT; budget++) host->budgets[budget] = *plan_budget(db, budget);
    host->value = instance;
    return host;
}

static void run_evaluation(Host *host, Evaluation *evaluation, InstanceId instance, TypeId type) {
    Db *db = host->db;
    host->outcome.result = cte_evaluate(evaluation, instance, type);
    db->cte_steps += host->outcome.result.steps;
    if (host->name && db->request->progress) db->request->progress(db->request->context, NULL, 0);
}

static void rank_cost(Db *db, InstanceId value, uint64_t steps) {
    StepCount count = {value, steps};
    for (StepCount *ranked = db->costliest; ranked < db->costliest + COUNT_OF(db->costliest); ranked++) {
        if (ranked->steps >= count.steps) continue;
        StepCount displaced = *ranked;
        *ranked = count;
        count = displaced;
    }
}

Outcome evaluation_run(Db *db, InstanceId instance, TypeId type, bool keep) {
    Host *host = create_host_for(db, instance);
    if (keep) host->kept_type = type;
    StoredValue *stored = keep ? stored_open(db, &host->callbacks, instance, type, host->budgets) : NULL;
    if (stored && stored_restore(stored, &host->outcome.result)) {
        db->values_restored++;
        return host->outcome;
    }
    run_evaluation(host, create_evaluation(host, stored ? stored_recording_host(stored) : &host->callbacks), instance,
                   type);
    if (stored) stored_offer(stored, &host->outcome.result);
    if (keep && host->value.hash) rank_cost(db, instance, host->outcome.result.steps);
    return host->outcome;
}

ValueProfile compute_value_profile(Db *db, InstanceId key) {
    TypeId type = value_type(db, key);
    if (!type.hash) return (ValueProfile){0};
    Host *host = create_host_for(db, key);
    Evaluation *evaluation = create_evaluation(host, &host->callbacks);
    cte_profile(evaluation);
    run_evaluation(host, evaluation, key, type);
    CteCosts costs = cte_costs(evaluation, key);
    ValueProfile profile;
    KEEP(db, profile, costs);
    return profile;
}

// fn(result) { copy = receiver; method(result, copy) }
static IrFunction make_caller(Db *db, InstanceId method, TypeId receiver) {
    enum { RESULT = 1, SOURCE, COPY, LOADED };
    Scalar scalar = type_scalar(db, receiver);
    bool by_value = scalar && (item_signature(db, instance_of(db, method)->item)->flags & SIGNATURE_SELF_BY_VALUE);
    const IrRegister registers[] = {
        [RESULT] = {.kind = REGISTER_TEMPORARY, .scalar = SCALAR_POINTER, .is_aggregate = true},
        [SOURCE] = {.kind = REGISTER_TEMPORARY, .scalar = SCALAR_POINTER},
        [COPY] = {.kind = REGISTER_SLOT, .scalar = SCALAR_POINTER, .type = receiver},
        [LOADED] = {.kind = REGISTER_TEMPORARY, .scalar = by_value ? scalar : SCALAR_POINTER},
    };
    const IrReg arguments[] = {RESULT, LOADED};
    const IrInstruction code[] = {
        {.op = IR_LABEL},
        {.op = IR_RESERVE, .a = COPY},
        {.op = IR_STATIC, .r = SOURCE, .instance = EVALUATION_INPUT},
        {.op = IR_COPY, .a = COPY, .b = SOURCE, .type = receiver},
        {.op = by_value ? IR_LOAD : IR_MOVE, .r = LOADED, .a = COPY},
        {.op = IR_CALL, .b = COUNT_OF(arguments), .instance = method},
        {.op = IR_RETURN},
    };
    Arena *scratch = db_scratch(db);
    return (IrFunction){
        .parameter_count = 1,
        .label_count = 1,
        .registers = {arena_copy(scratch, registers, sizeof registers), COUNT_OF(registers)},
        .code = {arena_copy(scratch, code, sizeof code), COUNT_OF(code)},
        .arguments = {arena_copy(scratch, arguments, sizeof arguments), COUNT_OF(arguments)},
    };
}

CteResult evaluation_try(Db *db, const Trial *trial) {
    Host *host = create_host(db);
    host->trial = trial;
    host->caller = trial->caller;
    host->receiver = trial->input;
    memcpy(host->budgets, TRIAL_BUDGETS, sizeof host->budgets);
    return cte_evaluate(create_evaluation(host, &host->callbacks), (InstanceId){MADE_CALLER}, trial->result);
}

Outcome evaluation_call(Db *db, InstanceId method, TypeId receiver, const void *bytes) {
    Host *host = create_host(db);
    ValueObject object = {OBJECT_RESULT, receiver, 0, evaluator_layout(db, receiver)->size};
    host->receiver = (Value){receiver, {bytes, object.size}, {&object, 1}, {0}};
    host->caller = make_caller(db, method, receiver);
    TypeId result = item_signature(db, instance_of(db, method)->item)->result;
    result = type_substitute(db, result, instance_arguments(db, method));
    host->outcome.result = cte_evaluate(create_evaluation(host, &host->callbacks), (InstanceId){MADE_CALLER}, result);
    return host->outcome;
}

TypeId value_type(Db *db, InstanceId instance) {
    Body body = body_of(db, instance);
    return body_is_valid(&body) ? type_substitute(db, body.result, instance_arguments(db, instance)) : (TypeId){0};
}

Value compute_static_value(Db *db, InstanceId key) {
    TypeId type = value_type(db, key);
    Outcome outcome = {.result.status = CTE_DEPENDENCY_FAILED, .failed_function = key};
    if (type.hash) outcome = evaluation_run(db, key, type, true);
    if (outcome.result.status == CTE_OK) {
        return outcome.is_kept ? outcome.result.value : value_keep_canonical(db, &outcome.result.value);
    }
    if (value_requirement(db, key) != REQUIRED_QUIETLY) evaluation_report(db, key, &outcome);
    return (Value){0};
}

void value_fingerprint(Fingerprint *sum, const Value *value) {
    FINGERPRINT_VALUE(sum, value->type);
    FINGERPRINT_SPAN(sum, value->bytes);
    FINGERPRINT_SPAN(sum, value->objects);
    FINGERPRINT_SPAN(sum, value->links);
}

bool value_integer(Db *db, InstanceId instance, Integer *integer) {
    if (!instance.hash) return false;
    const Value *value = static_value(db, instance);
    if (!value->type.hash) return false;
    Scalar scalar = type_scalar(db, value->type);
    INVARIANT(scalar == SCALAR_BOOL || scalar_is_integer(scalar));
    *integer = integer_from_bytes(value->bytes.items, scalar == SCALAR_BOOL ? SCALAR_U8 : scalar);
    return true;
}

// A member of a cycle is unwound before it can say where it was. Evaluated again, it stops at the same place.
InstanceList compute_calls_to_failure(Db *db, InstanceId key) {
    TypeId type = value_type(db, key);
    if (!type.hash) return (InstanceList){0};
    Outcome outcome = evaluation_run(db, key, type, false);
    Array(InstanceId) calls = {0};
    for (size_t i = 1; i < outcome.result.frames.count; i++) {
        InstanceId function = outcome.result.frames.items[i].function;
        const Instance *named = instance_of(db, function);
        if (named->kind == INSTANCE_ITEM && !item_in_library(db, named->item)) PUSH(db, &calls, function);
    }
    InstanceList list;
    KEEP(db, list, calls);
    return list;
}

int instance_compare(const void *left, const void *right) {
    uint64_t left_id = ((const InstanceId *)left)->hash;
    uint64_t right_id = ((const InstanceId *)right)->hash;
    return ORDER_OF(left_id, right_id);
}

bool instance_list_has(InstanceList sorted, InstanceId instance) {
    return sorted.count && bsearch(&instance, sorted.items, sorted.count, sizeof instance, instance_compare);
}
