// The user's methods that a node may set running without naming them.
#include "queries/ownership/ownership.h"
#include "queries/ownership/summaries/links.h"
#include "queries/types/signature.h"

typedef struct {
    Db *db;
    Array(InstanceId) found;
    Map seen;
} Search;

// As far as the first function of the user's on each way.
static void follow(Search *search, Run run) {
    Db *db = search->db;
    if (run.kind != RUN_FUNCTION && run.kind != RUN_FORMATTING && run.kind != RUN_DEFAULT) return;
    if (!map_add(db_scratch(db), &search->seen, run_hash(run)) || run_is_dispatched(db, run) ||
        run_is_too_deep(db, run))
        return;
    if (run.kind == RUN_FUNCTION && !item_in_library(db, instance_of(db, run.function)->item)) {
        PUSH(db, &search->found, run.function);
        return;
    }
    FOR_EACH (next, run_links(db, run)->runs) follow(search, *next);
}

static bool has_methods_for_library(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_PACK || kind == TYPE_REFERENCE) {
        FOR_EACH (part, type_arguments(db, type)) {
            if (has_methods_for_library(db, *part)) return true;
        }
    }
    if (kind < TYPE_STRUCT || kind > TYPE_REGISTER || item_in_library(db, type_of(db, type)->item)) return false;
    return formatting_method(db, type).hash || type_interfaces(db, type)->count;
}

static void follow_call(Search *search, InstanceId callee) {
    Db *db = search->db;
    if (!callee.hash) return;
    FOR_EACH (argument, instance_arguments(db, callee)) {
        if (has_methods_for_library(db, *argument)) follow(search, run_of_function(db, callee));
    }
}

// With a type argument that may have methods of the user's.
static bool calls_library_template(Db *db, const Expr *expr) {
    if (expr->kind != EXPR_CALL && expr->kind != EXPR_FUNCTION) return false;
    const Instance *callee = instance_of(db, expr->instance);
    bool are_primitive = true;
    for (size_t index = 0; index < callee->count; index++)
        are_primitive &= callee->arguments[index].hash < INTERN_RESERVED_IDS;
    return !are_primitive && callee->kind == INSTANCE_ITEM && item_in_library(db, callee->item) &&
           !(item_signature(db, callee->item)->flags & SIGNATURE_REQUIREMENT);
}

InstanceList expr_unnamed_methods(Db *db, const Expr *expr, TypeList arguments) {
    bool is_call = calls_library_template(db, expr);
    if (!is_call && expr->kind != EXPR_VIEW && expr->kind != EXPR_WIDEN && expr->kind != EXPR_DEFAULT)
        return (InstanceList){0};
    TypeId operand = is_call || expr->kind == EXPR_DEFAULT ? expr->type : expr_child(expr, 0)->type;
    bool is_generic = is_call ? instance_is_generic(db, expr->instance) : type_is_generic(db, operand);
    if (is_generic != (arguments.count > 0)) return (InstanceList){0};
    Search search = {.db = db};
    if (is_call) {
        follow_call(&search, is_generic ? instance_substitute(db, expr->instance, arguments) : expr->instance);
    } else if (expr->kind == EXPR_DEFAULT) {
        follow(&search, run_of_type(db, RUN_DEFAULT, type_substitute(db, operand, arguments)));
    } else if (expr->kind == EXPR_WIDEN) {
        follow(&search, run_of_function(db, formatting_method(db, type_substitute(db, operand, arguments))));
    } else {
        Candidates methods = view_candidates(db, expr, arguments);
        FOR_EACH (method, methods) follow(&search, method->target);
    }
    return (InstanceList){search.found.items, search.found.count};
}
