#include "queries/ownership/summaries/runs.h"

#include "queries/ownership/places/holding.h"
#include "queries/plan/plan.h"
#include "queries/report/depth.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

static bool reaches_users(Db *db, TypeId id, Map *opened) {
    if (id.hash < INTERN_RESERVED_IDS) return false;
    const Type *type = type_of(db, id);
    if (type->kind == TYPE_FUNCTION || type->kind == TYPE_INTERFACE || type->core == CORE_ERROR) return true;
    FOR_EACH (argument, type_arguments(db, id)) {
        if (reaches_users(db, *argument, opened)) return true;
    }
    if (type->kind < TYPE_STRUCT || type->kind > TYPE_PAYLOAD) return false;
    if (!item_in_library(db, type->item)) return true;
    if (type->kind == TYPE_ENUM || !map_add(db_scratch(db), opened, id.hash)) return false;
    for (size_t index = 0; index < shape_of(db, id)->parts.count; index++) {
        if (reaches_users(db, type_part_lazily(db, id, index), opened)) return true;
    }
    return false;
}

bool compute_type_reaches_users(Db *db, TypeId type) {
    Map opened = {0};
    return reaches_users(db, type, &opened);
}

static bool may_reach_users(Db *db, TypeId type) {
    return type.hash >= INTERN_RESERVED_IDS && (type_is_generic(db, type) || *type_reaches_users(db, type));
}

// The library keeps nothing of the user's in its statics, so it reaches only what it is given.
static bool library_may_reach_users(Db *db, InstanceId function, const Signature *signature) {
    TypeList arguments = instance_arguments(db, function);
    FOR_EACH (argument, arguments) {
        if (may_reach_users(db, *argument)) return true;
    }
    FOR_EACH (parameter, signature->parameters) {
        if (may_reach_users(db, type_substitute_lazily(db, parameter->type, arguments))) return true;
    }
    return may_reach_users(db, type_substitute_lazily(db, signature->receiver, arguments));
}

// A view's table does not depend on the interface that a requirement is reached through, so `Self` becomes `void`.
static Run run_through_view(Db *db, InstanceId requirement) {
    TypeList written = instance_arguments(db, requirement);
    TypeId *arguments = arena_copy(db_scratch(db), written.items, written.count * sizeof *arguments);
    arguments[written.count - 1] = PRIMITIVE(TYPE_VOID);
    ItemId item = instance_of(db, requirement)->item;
    return (Run){RUN_FUNCTION, .function = instance_of_item(db, item, (TypeList){arguments, written.count})};
}

static Run run_of_requirement(Db *db, InstanceId requirement) {
    TypeList arguments = instance_arguments(db, requirement);
    if (!arguments.count) return (Run){0};
    TypeKind self = type_kind(db, arguments.items[arguments.count - 1]);
    if (self == TYPE_PARAMETER) return (Run){RUN_FUNCTION, .function = requirement};
    if (self == TYPE_INTERFACE || self == TYPE_VOID) return run_through_view(db, requirement);
    return run_of_function(db, requirement_implementation(db, requirement));
}

static Run run_of_intrinsic(Db *db, const Instance *intrinsic) {
    Symbol name = item_of(db, intrinsic->item)->name;
    if (symbol_is(name, "ToString")) return run_of_type(db, RUN_FORMATTING, intrinsic->arguments[0]);
    return symbol_is(name, "_Destroy") ? run_of_type(db, RUN_DESTRUCTION, intrinsic->arguments[0]) : (Run){0};
}

Run run_of_function(Db *db, InstanceId function) {
    if (!function.hash) return (Run){0};
    const Instance *named = instance_of(db, function);
    Run run = {RUN_FUNCTION, .function = function};
    if (named->kind > INSTANCE_REQUIRED) return (Run){0};
    if (named->kind == INSTANCE_REQUIRED || named->lambda || !item_is_function(db, named->item)) return run;
    const Signature *signature = item_signature(db, named->item);
    if (signature->flags & SIGNATURE_REQUIREMENT) return run_of_requirement(db, function);
    if (signature->flags & SIGNATURE_INTRINSIC) return named->count ? run_of_intrinsic(db, named) : (Run){0};
    if (signature->flags & SIGNATURE_FOREIGN) return (Run){0};
    return item_in_library(db, named->item) && !library_may_reach_users(db, function, signature) ? (Run){0} : run;
}

Run run_of_lambda(Db *db, InstanceId owner, const Expr *lambda) {
    Instance head = *instance_of(db, owner);
    TypeList arguments = head.count ? instance_arguments(db, owner) : generics_identity(db, head.item);
    head.lambda = lambda->index;
    return run_of_function(db, instance_make(db, head, arguments));
}

// A function value keeps its target when its capability changes.
static TypeId without_capability(Db *db, TypeId function) {
    Type head = *type_of(db, function);
    head.flags &= ~(TYPE_IS_MUTABLE | TYPE_IS_CONSUMING | TYPE_IS_UNSAFE);
    return type_make(db, head, type_arguments(db, function));
}

Run run_of_type(Db *db, RunKind kind, TypeId type) {
    if (kind == RUN_VALUE && type.hash) type = type_underlying(db, type);
    if (!may_reach_users(db, type)) return (Run){0};
    if (kind == RUN_DESTRUCTION && !type_has(db, type, TRAIT_RELEASES)) return (Run){0};
    if (type_kind(db, type) != TYPE_FUNCTION) return (Run){kind, .type = type};
    return kind == RUN_VALUE || kind == RUN_DESTRUCTION ? (Run){kind, .type = without_capability(db, type)} : (Run){0};
}

Run run_substitute(Db *db, Run run, TypeList arguments) {
    if (!arguments.count || !run_is_generic(db, run)) return run;
    if (run.kind != RUN_FUNCTION) return run_of_type(db, run.kind, type_substitute(db, run.type, arguments));
    Run substituted = run_of_function(db, instance_substitute(db, run.function, arguments));
    substituted.omits_callbacks = substituted.kind && run.omits_callbacks;
    return substituted;
}

Runs call_runs(Db *db, const Expr *call) {
    Array(Run) runs = {0};
    const Expr *first = expr_child(call, 0);
    bool is_value = call->kind == EXPR_CALL_VALUE;
    PUSH(db, &runs, is_value ? run_of_type(db, RUN_VALUE, first->type) : run_of_function(db, call->instance));
    if (is_value && !expr_kind_is_place(first->kind)) PUSH(db, &runs, run_of_type(db, RUN_DESTRUCTION, first->type));
    // C is taken to call the callbacks that it is given.
    FOR_OPERANDS (argument, call, is_value) {
        if (type_is(db, argument->type, CORE_C_FUNCTION)) PUSH(db, &runs, run_of_type(db, RUN_VALUE, argument->type));
    }
    return (Runs){runs.items, runs.count};
}

bool run_is_generic(Db *db, Run run) {
    if (!run.kind) return false;
    return run.kind == RUN_FUNCTION ? instance_is_generic(db, run.function) : type_is_generic(db, run.type);
}

bool run_is_too_deep(Db *db, Run run) {
    if (run.kind == RUN_FUNCTION) return instance_is_too_deep(db, run.function);
    return type_of(db, run.type)->depth > TYPE_NESTING_LIMIT;
}

bool run_is_dispatched(Db *db, Run run) {
    if (run.kind != RUN_FUNCTION) {
        return run.kind == RUN_VALUE || type_kind(db, run.type) == TYPE_FUNCTION || type_is(db, run.type, CORE_ERROR);
    }
    const Instance *named = instance_of(db, run.function);
    return named->kind == INSTANCE_ITEM && named->count && named->arguments[named->count - 1].hash == TYPE_VOID &&
           item_is_function(db, named->item) && item_signature(db, named->item)->flags & SIGNATURE_REQUIREMENT;
}

typedef Array(Candidate) CandidateArray;

// `arguments` are the interface's, and then `Self`.
static void add_view_methods(Db *db, CandidateArray *methods, ItemId parent, TypeList arguments) {
    FOR_EACH (member, *item_children(db, parent)) {
        if (!item_is_selected(db, *member)) continue;
        if (item_of(db, *member)->kind == ITEM_PROPERTY) add_view_methods(db, methods, *member, arguments);
        if (!item_is_function(db, *member) || !item_signature(db, *member)->receiver.hash) continue;
        InstanceId met = instance_of_item(db, *member, arguments);
        if (met.hash) PUSH(db, methods, (Candidate){run_through_view(db, met), run_of_function(db, met)});
    }
}

Candidates view_candidates(Db *db, const Expr *view, TypeList arguments) {
    TypeId concrete = type_referent(db, type_substitute(db, expr_child(view, 0)->type, arguments));
    TypeId viewed = type_referent(db, type_substitute(db, view->type, arguments));
    TypeKind kind = type_kind(db, concrete);
    if (!viewed.hash || kind == TYPE_ERROR || kind == TYPE_INTERFACE) return (Candidates){0};
    CandidateArray methods = {0};
    FOR_EACH (interface, *type_interfaces(db, viewed)) {
        TypeArray own = {0};
        FOR_EACH (argument, type_arguments(db, *interface)) PUSH(db, &own, *argument);
        PUSH(db, &own, concrete);
        add_view_methods(db, &methods, type_of(db, *interface)->item, (TypeList){own.items, own.count});
    }
    return (Candidates){methods.items, methods.count};
}

InstanceId formatting_method(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_REFERENCE) return formatting_method(db, type_argument(db, type, 0));
    if (kind < TYPE_STRUCT || kind > TYPE_REGISTER || item_in_library(db, type_of(db, type)->item))
        return (InstanceId){0};
    Members members = members_find(db, type, db_symbol(db, TEXT("ToString")), false);
    FOR_EACH (member, members) {
        if (item_of(db, member->item)->kind != ITEM_FUNCTION || item_in_library(db, member->item)) continue;
        const Signature *signature = item_signature(db, member->item);
        if (signature->receiver.hash && !signature->parameters.count)
            return instance_of_item(db, member->item, member->arguments);
    }
    return kind == TYPE_NAMED && type_underlying(db, type).hash ? formatting_method(db, type_base(db, type))
                                                                : (InstanceId){0};
}
