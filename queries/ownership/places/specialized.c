#include "queries/ownership/places/specialized.h"

#include "queries/ownership/places/holding.h"

bool instance_is_specialized(Db *db, InstanceId instance) {
    FOR_EACH (argument, instance_arguments(db, instance)) {
        if (type_holding(db, *argument) & ~(Holding)(HOLDS_PARAMETER | HOLDS_FREE)) return true;
    }
    return false;
}

static bool specialize_type(Db *db, TypeId *type, TypeList arguments) {
    if (!type->hash) return true;
    *type = type_substitute(db, *type, arguments);
    return type->hash;
}

static bool specialize_node(Db *db, Expr *expr, TypeList arguments) {
    if (expr->kind == EXPR_STATIC || expr->kind == EXPR_FUNCTION || expr->kind == EXPR_CALL) {
        expr->instance = instance_substitute(db, expr->instance, arguments);
        if (!expr->instance.hash) return false;
    }
    bool has_operand = expr->kind == EXPR_SIZE_OF || expr->kind == EXPR_IS_ERROR;
    return specialize_type(db, &expr->type, arguments) &&
           (!has_operand || specialize_type(db, &expr->operand, arguments));
}

Body body_specialize(Db *db, InstanceId instance) {
    Body body = body_of(db, instance);
    TypeList arguments = instance_arguments(db, instance);
    bool has_pack = instance_of(db, instance_definition(db, instance))->count != 0;
    if (!arguments.count || has_pack || !body_has_tree(&body)) return body;
    Local *locals = arena_copy(db_scratch(db), body.locals.items, body.locals.count * sizeof *locals);
    Expr *nodes = arena_copy(db_scratch(db), body.nodes.items, body.nodes.count * sizeof *nodes);
    bool fits = specialize_type(db, &body.result, arguments);
    for (size_t index = 0; fits && index < body.locals.count; index++)
        fits = specialize_type(db, &locals[index].type, arguments);
    for (size_t index = 0; fits && index < body.nodes.count; index++)
        fits = specialize_node(db, &nodes[index], arguments);
    body.locals.items = locals;
    body.nodes.items = nodes;
    if (!fits) body.nodes.count = 0;
    return body;
}
