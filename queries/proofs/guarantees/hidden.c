#include "queries/proofs/guarantees/hidden.h"

#include "queries/ir/instance_ir.h"
#include "queries/ownership/summaries/touches.h"
#include "queries/proofs/guarantees/effects.h"
#include "queries/types/declared.h"

TypeId hidden_end_of(Db *db, const IrInstruction *instruction) {
    if (instruction->op == IR_CALL_POINTER) return instruction->type;
    if (instruction->op != IR_CALL) return (TypeId){0};
    if (SAME(instruction->instance, instance_of_core(db, "_ReleaseKept", NO_TYPES)))
        return type_core(db, CORE_ANY, NO_TYPES);
    TypeId error = type_core(db, CORE_ERROR, NO_TYPES);
    return SAME(instruction->instance, ir_destructor(db, error)) ? error : (TypeId){0};
}

static bool may_hold_closure(Db *db, TypeId type) {
    return type_has(db, type, TRAIT_END_IS_OBSERVABLE);
}

static bool may_bring_closure(Db *db, const Expr *expr) {
    if (expr->kind == EXPR_BORROW && expr->flags & EXPR_MUTABLE) return may_hold_closure(db, expr_child(expr, 0)->type);
    bool is_own = expr->kind == EXPR_LAMBDA || expr->kind == EXPR_FUNCTION || expr->kind == EXPR_LOCAL ||
                  expr_kind_passes_value_on(expr->kind);
    return !is_own && type_kind(db, expr->type) == TYPE_FUNCTION;
}

// Whether each function value that the body ends by itself is written out in it. A part of a variable is ended apart
// from the whole once another part has been moved.
static bool ends_only_own_closures(Db *db, const Body *body) {
    FOR_EACH (local, body->locals) {
        bool is_given = local->flags & LOCAL_PARAMETER;
        if (is_given && may_hold_closure(db, local->type)) return false;
    }
    FOR_EACH (expr, body->nodes) {
        bool moves_part = (expr->kind == EXPR_MOVE || expr->kind == EXPR_TAKE || expr->kind == EXPR_DISCARD) &&
                          expr_kind_is_place(expr_child(expr, 0)->kind) && expr_child(expr, 0)->kind != EXPR_LOCAL;
        if (moves_part || may_bring_closure(db, expr)) return false;
    }
    return true;
}

static bool find_own_captures(Db *db, InstanceId within, TypeArray *captures) {
    const Instance *instance = instance_of(db, within);
    if (instance->kind > INSTANCE_REQUIRED || instance->count) return false;
    Body body = body_of(db, instance_definition(db, within));
    if (!body_is_valid(&body) || !ends_only_own_closures(db, &body)) return false;
    FOR_EACH (expr, body.nodes) {
        if (expr->kind != EXPR_LAMBDA) continue;
        FOR_OPERANDS (capture, expr, 2) PUSH(db, captures, expr_child(capture, 0)->type);
    }
    return true;
}

TypeList hidden_contents(Db *db, InstanceId within, TypeId holder) {
    TypeArray types = {0};
    if (type_is(db, holder, CORE_ANY)) {
        // Each value that is kept comes with its own `_EndKept[T]`.
        TypeId keeper = type_declared(db, core_item(db, "_Keeper"), NO_TYPES);
        FOR_EACH (end, *run_targets(db, run_of_type(db, RUN_VALUE, type_part(db, keeper, 1))))
            PUSH(db, &types, instance_arguments(db, end->function).items[0]);
    } else if (type_kind(db, holder) != TYPE_FUNCTION || !find_own_captures(db, within, &types)) {
        FOR_EACH (end, *run_targets(db, run_of_type(db, RUN_DESTRUCTION, holder))) PUSH(db, &types, end->type);
    }
    return (TypeList){types.items, types.count};
}
