// Tests, as branches and as values.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"

// A place that is read where it is must not change before the other operand is ready.
static IrReg operand_before(Translator *t, const Expr *operand, bool others_act) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, operand);
    IrReg value = translate_operand(t, operand);
    if (!others_act || !expr_kind_is_place(operand->kind) || operand->kind == EXPR_TEMPORARY) return value;
    if (!object_is_aggregate(b, type) || type_has(t->db, type, TRAIT_DESTROYS)) return value;
    value = object_copy(b, type, value, 0);
    cleanup_own(t, ENTRY_VALUE, type, value, 0);
    return value;
}

static bool acts(const Translator *t, const Expr *expr) {
    return noted(t, expr, NOTE_CALLS | NOTE_ASSIGNS);
}

static IrReg compare(Translator *t, const Expr *expr) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, expr_child(expr, 0));
    IrReg left = operand_before(t, expr_child(expr, 0), acts(t, expr_child(expr, 1)));
    IrReg right = translate_operand(t, expr_child(expr, 1));
    if (!b->reachable) return 0;
    if (expr->op == OP_NOT_EQUAL && object_scalar(b, type)) return build_test(b, IR_NOT_EQUAL, left, right);
    if (expr->op == OP_NOT_EQUAL) return build_is_zero(b, generated_equal(b, type, left, right));
    if (expr->op == OP_EQUAL) return generated_equal(b, type, left, right);
    IrOp op = expr->op == OP_LESS || expr->op == OP_GREATER ? IR_LESS : IR_LESS_EQUAL;
    bool is_reversed = expr->op == OP_GREATER || expr->op == OP_GREATER_EQUAL;
    return generated_ordered(b, op, type, is_reversed ? right : left, is_reversed ? left : right);
}

static void branch_in_range(Translator *t, const Expr *expr, Label yes, Label no) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, expr_child(expr, 0));
    IrReg operands[3] = {0};
    for (size_t i = 0; i < expr->count; i++) {
        const Expr *operand = expr_child(expr, i);
        if (expr_present(operand)) operands[i] = operand_before(t, operand, acts(t, expr));
    }
    if (operands[1]) build_require(b, generated_ordered(b, IR_LESS_EQUAL, type, operands[1], operands[0]), no);
    IrOp op = expr->flags & EXPR_EXCLUSIVE ? IR_LESS : IR_LESS_EQUAL;
    build_branch(b, operands[2] ? generated_ordered(b, op, type, operands[0], operands[2]) : build_bool(b, true), yes,
                 no);
}

// The flag that says whether a local that started `empty` has a value; absent for any other place.
static IrReg presence(Translator *t, const Expr *place) {
    place = survey_resolve(t, place);
    if (place->kind != EXPR_LOCAL || !variable_at(t, place->index)->starts_empty) return 0;
    return path_flag(t, variable_at(t, place->index)->path);
}

static IrReg holds_variant(Translator *t, const Expr *expr) {
    Builder *b = t->b;
    const Expr *place = expr_child(expr, 0);
    TypeId type = type_of_expr(t, place);
    IrReg value = translate_operand(t, place);
    if (!object_scalar(b, type)) return object_holds(b, type, value, expr->index);
    return build_test(b, IR_EQUAL, value, object_variant(b, type, expr->index, 0));
}

// For the tests that need several branches.
static bool is_compound(Translator *t, const Expr *test) {
    if (test->kind == EXPR_IS_VARIANT) return presence(t, expr_child(test, 0));
    return test->kind == EXPR_LOGICAL || test->kind == EXPR_IN_RANGE;
}

IrReg translate_test(Translator *t, const Expr *test) {
    Builder *b = t->b;
    const Expr *first = expr_child(test, 0);
    if (is_compound(t, test)) {
        IrReg holds = build_variable_from(b, build_bool(b, false));
        Outcomes outcomes = {build_label(b), build_label(b)};
        translate_branch(t, test, outcomes.yes, outcomes.no);
        build_place(b, outcomes.yes);
        build_move(b, holds, build_bool(b, true));
        build_place(b, outcomes.no);
        return holds;
    }
    if (test->kind == EXPR_COMPARE) return compare(t, test);
    if (test->kind == EXPR_IS_VARIANT) return holds_variant(t, test);
    if (test->kind == EXPR_IS_AVAILABLE) return path_is_available(t, path_find(t, first));
    if (test->kind == EXPR_IS_EMPTY)
        return presence(t, first) ? build_is_zero(b, presence(t, first)) : build_bool(b, false);
    return error_holds(b, translate_address(t, first), translate_type(t, test->operand));
}

static void branch_logical(Translator *t, const Expr *expr, Label yes, Label no) {
    Label undecided = build_label(t->b);
    translate_branch(t, expr_child(expr, 0), expr->op == OP_AND ? undecided : yes, expr->op == OP_AND ? no : undecided);
    build_place(t->b, undecided);
    bool was_conditional = t->is_conditional;
    t->is_conditional = true;
    translate_branch(t, expr_child(expr, 1), yes, no);
    t->is_conditional = was_conditional;
}

void translate_branch(Translator *t, const Expr *condition, Label yes, Label no) {
    Builder *b = t->b;
    if (!b->reachable) return;
    NodeRef outer = b->node;
    b->node = condition->node;
    if (condition->kind == EXPR_UNARY && condition->op == OP_NOT) {
        translate_branch(t, expr_child(condition, 0), no, yes);
    } else if (condition->kind == EXPR_LOGICAL) {
        branch_logical(t, condition, yes, no);
    } else if (condition->kind == EXPR_IN_RANGE) {
        branch_in_range(t, condition, yes, no);
    } else if (is_compound(t, condition)) {
        build_require(b, presence(t, expr_child(condition, 0)), no);
        build_branch(b, holds_variant(t, condition), yes, no);
    } else {
        build_branch(b, translate_value(t, condition, 0), yes, no);
    }
    b->node = outer;
}

Outcomes translate_condition(Translator *t, const Expr *condition) {
    Builder *b = t->b;
    Scope scope = scope_open(t, condition);
    Exit exits[] = {cleanup_exit(t), cleanup_exit(t)};
    Outcomes outcomes = {build_label(b), build_label(b)};
    translate_branch(t, condition, outcomes.yes, outcomes.no);
    if (cleanup_height(t) > scope.height) {
        build_place(b, outcomes.no);
        cleanup_leave(t, exits[1]);
        build_place(b, outcomes.yes);
        cleanup_leave(t, exits[0]);
        outcomes = (Outcomes){exits[0].label, exits[1].label};
    }
    scope_close(t, scope);
    return outcomes;
}
