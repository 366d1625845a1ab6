// Which calls need a summary, and where each gets it.
#include "core/base/order.h"
#include "queries/ownership/places/holders.h"
#include "queries/ownership/places/specialized.h"
#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/ownership/summaries/touches.h"
#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/signature.h"

static Holding lent_holding(Db *db, TypeId type) {
    TypeId referent = type_referent(db, type);
    return type_holding(db, referent.hash ? referent : type);
}

static bool argument_needs_summary(Db *db, TypeId type) {
    bool can_receive = type_referent(db, type).hash && type_is_mutable(db, type);
    return lent_holding(db, type) & (can_receive ? ~(Holding)0 : ~(Holding)(HOLDS_SHARED | HOLDS_FREE));
}

// The limit keeps a family of instances that has no end, which is reported elsewhere, from being summarized for ever.
InstanceId summary_key(Db *db, InstanceId function, uint32_t lambda) {
    enum { SPECIALIZED_DEPTH_LIMIT = 8 };
    bool is_own = instance_is_specialized(db, function) && instance_depth(db, function) <= SPECIALIZED_DEPTH_LIMIT;
    InstanceId owner = is_own ? function : instance_definition(db, function);
    Instance head = *instance_of(db, owner);
    if (head.lambda == lambda) return owner;
    head.lambda = lambda;
    return instance_make(db, head, instance_arguments(db, owner));
}

bool function_is_summarized(Db *db, InstanceId function) {
    if (!function.hash) return false;
    const Instance *named = instance_of(db, function);
    if (named->kind > INSTANCE_REQUIRED || item_in_library(db, named->item)) return false;
    if (named->lambda) return true;
    return named->kind == INSTANCE_ITEM &&
           !(item_signature(db, named->item)->flags & (SIGNATURE_REQUIREMENT | SIGNATURE_FOREIGN));
}

static InstanceId summarized_callee(Db *db, const Expr *call) {
    InstanceId callee = call->kind == EXPR_CALL ? called_function(db, call) : (InstanceId){0};
    return function_is_summarized(db, callee) ? callee : (InstanceId){0};
}

// The interface's member, if the call does not show what meets it.
static ItemId open_requirement(Db *db, const Expr *call) {
    if (call->kind != EXPR_CALL) return (ItemId){0};
    const Instance *callee = instance_of(db, called_function(db, call));
    bool is_open = callee->kind == INSTANCE_ITEM && item_signature(db, callee->item)->flags & SIGNATURE_REQUIREMENT;
    return is_open ? callee->item : (ItemId){0};
}

typedef Array(InstanceId) InstanceArray;

static void add_implementations(Db *db, InstanceArray *found, ItemId requirement, ItemId impl) {
    ItemId interface = item_of(db, requirement)->parent;
    if (item_of(db, interface)->kind == ITEM_PROPERTY) interface = item_of(db, interface)->parent;
    TypeId type = declared_interfaces(db, impl)->count ? *impl_target(db, impl) : (TypeId){0};
    if (!type.hash) return;
    FOR_EACH (met, *type_interfaces(db, type)) {
        if (!SAME(type_of(db, *met)->item, interface)) continue;
        TypeArray arguments = {0};
        FOR_EACH (argument, type_arguments(db, *met)) PUSH(db, &arguments, *argument);
        PUSH(db, &arguments, type);
        InstanceId wanted = instance_of_item(db, requirement, (TypeList){arguments.items, arguments.count});
        InstanceId method = wanted.hash ? requirement_implementation(db, wanted) : wanted;
        if (function_is_summarized(db, method)) PUSH(db, found, method);
    }
}

InstanceList compute_program_implementations(Db *db, ItemId requirement) {
    InstanceArray found = {0};
    FOR_EACH (module, *program_modules(db, module_entry(db))) {
        FOR_EACH (file, *module_files(db, *module)) {
            FOR_EACH (item, *active_items(db, *file)) {
                if (item_of(db, *item)->kind == ITEM_IMPL) add_implementations(db, &found, requirement, *item);
            }
        }
    }
    InstanceList implementations = {0};
    KEEP(db, implementations, found);
    return implementations;
}

static bool may_touch_holder(Db *db, const Expr *call) {
    if (!statics_may(db, STATICS_KEEP)) return false;
    Run run = call_runs(db, call).items[0];
    return run.kind && (run_is_generic(db, run) ? run.kind != RUN_VALUE : *touches_holder(db, run));
}

static bool passes_hidden_borrows(Db *db, const Expr *call) {
    Holding holding = type_holding(db, call->type);
    FOR_OPERANDS (argument, call, call->kind == EXPR_CALL_VALUE) holding |= lent_holding(db, argument->type);
    return holding & (HOLDS_FUNCTION | HOLDS_ERROR);
}

InstanceList call_hidden_targets(Db *db, const Expr *call) {
    ItemId requirement = open_requirement(db, call);
    if (!requirement.hash && call->kind != EXPR_CALL_VALUE) return (InstanceList){0};
    if (!passes_hidden_borrows(db, call) && !may_touch_holder(db, call)) return (InstanceList){0};
    InstanceArray found = {0};
    Run run = call_runs(db, call).items[0];
    bool asks_instances = !requirement.hash;
    if (requirement.hash) {
        FOR_EACH (method, *program_implementations(db, requirement)) {
            PUSH(db, &found, *method);
            asks_instances |= instance_is_generic(db, *method) && run_is_dispatched(db, run);
        }
    }
    Runs targets = asks_instances ? *run_targets(db, run) : (Runs){0};
    FOR_EACH (target, targets) {
        if (target->kind == RUN_FUNCTION && function_is_summarized(db, target->function))
            PUSH(db, &found, target->function);
    }
    return (InstanceList){found.items, found.count};
}

bool call_has_effects(Db *db, const Expr *call) {
    if (type_holding(db, call->type)) return true;
    FOR_OPERANDS (argument, call, 0) {
        if (type_holding(db, argument->type) && argument_needs_summary(db, argument->type)) return true;
    }
    return may_touch_holder(db, call);
}

bool lambda_has_effects(Db *db, const Expr *lambda) {
    FOR_OPERANDS (capture, lambda, 2) {
        TypeId type = expr_child(capture, 0)->type;
        if (type_holding(db, type) && (argument_needs_summary(db, type) || statics_may(db, STATICS_KEEP))) return true;
    }
    return false;
}

Summary summary_in_group(Db *db, InstanceId key, const OpenGroup *group) {
    uint64_t position = group ? map_get(&group->positions, key.hash) : 0;
    if (!position) return *function_summary(db, key);
    return (Summary){group->effects[position - 1].items, group->effects[position - 1].count};
}

// A summary that is being solved would never settle if the arguments of its statics grew with each call. That
// recursion has no end, and is reported elsewhere.
static bool instantiate_path(Db *db, Path *path, InstanceId function, bool is_open) {
    enum { OPEN_DEPTH_LIMIT = 6 };
    InstanceId written = path->in_static;
    if (!written.hash) return true;
    path->in_static = instance_substitute(db, written, instance_arguments(db, function));
    if (!path->in_static.hash) return false;
    uint32_t depth = instance_depth(db, path->in_static);
    return !is_open || depth <= OPEN_DEPTH_LIMIT || depth <= instance_depth(db, written);
}

Summary instance_summary(Db *db, InstanceId function, const OpenGroup *group) {
    InstanceId key = summary_key(db, function, instance_of(db, function)->lambda);
    Summary summary = summary_in_group(db, key, group);
    if (SAME(key, function)) return summary;
    bool is_open = group && map_get(&group->positions, key.hash);
    Effects effects = {0};
    FOR_EACH (written, summary) {
        Effect effect = *written;
        if (instantiate_path(db, &effect.from, function, is_open) &&
            instantiate_path(db, &effect.to, function, is_open))
            PUSH(db, &effects, effect);
    }
    return (Summary){effects.items, effects.count};
}

Summary call_summary(Db *db, const Expr *call, const OpenGroup *group) {
    InstanceId callee = summarized_callee(db, call);
    return callee.hash ? instance_summary(db, callee, group) : call_assumed_summary(db, call, group);
}

static void add_summarized(Db *db, InstanceArray *found, InstanceId key, const Expr *expr) {
    if (expr->kind == EXPR_LAMBDA && lambda_has_effects(db, expr)) PUSH(db, found, summary_key(db, key, expr->index));
    if ((expr->kind == EXPR_CALL || expr->kind == EXPR_CALL_VALUE) && call_has_effects(db, expr)) {
        InstanceId callee = summarized_callee(db, expr);
        InstanceList targets = callee.hash ? (InstanceList){&callee, 1} : call_hidden_targets(db, expr);
        FOR_EACH (target, targets) PUSH(db, found, summary_key(db, *target, instance_of(db, *target)->lambda));
    }
    FOR_OPERANDS (child, expr, expr->kind == EXPR_LAMBDA ? 2 : 0) add_summarized(db, found, key, child);
}

InstanceList compute_summarized_callees(Db *db, InstanceId key) {
    Body body = body_specialize(db, key);
    const Expr *lambda = body_lambda(&body, instance_of(db, key)->lambda);
    InstanceArray found = {0};
    if (lambda)
        add_summarized(db, &found, key, expr_child(lambda, 0));
    else if (body_has_tree(&body))
        add_summarized(db, &found, key, body.nodes.items);
    ORDER_DISTINCT(&found, instance_compare);
    InstanceList callees = {0};
    KEEP(db, callees, found);
    return callees;
}
