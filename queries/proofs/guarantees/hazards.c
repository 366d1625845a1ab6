// What a body's own nodes may do that a guarantee forbids.
#include "core/model/ir.h"
#include "queries/proofs/flow/flow.h"
#include "queries/proofs/guarantees/effects.h"
#include "queries/proofs/operations/bounds.h"
#include "queries/proofs/operations/constants.h"
#include "queries/proofs/operations/failures.h"
#include "queries/types/signature.h"

static const char *arithmetic_cause(Db *db, const Expr *expr, Failures failures) {
    const char *outcome = failures & ARITHMETIC_DIVISION_BY_ZERO ? "divide by zero"
                          : failures & ARITHMETIC_INVALID_SHIFT  ? "have an invalid count"
                                                                 : "overflow";
    return db_format(db, "this `%s` may %s", operator_spelling(expr->op), outcome);
}

static const char *check_cause(Prover *prover, const Expr *expr) {
    Db *db = prover->db;
    bool is_conversion = expr->kind == EXPR_CONVERT || expr->kind == EXPR_TO_ENUM;
    if (expr->handler || (is_conversion && !(expr->flags & EXPR_PANICS))) return NULL;
    Failures failures = failures_unproven(prover, expr);
    if (!failures) return NULL;
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_ARITHMETIC: return arithmetic_cause(db, expr, failures);
    case EXPR_ELEMENT: return "this index may be out of bounds";
    case EXPR_SLICE: return "this range may be out of bounds";
    case EXPR_ENTRY: return "this key may be missing";
    case EXPR_CONSTRAIN: return db_format(db, "this value may break a contract of `%s`", type_show(db, expr->type));
    case EXPR_CONCATENATE:
    case EXPR_UNWRAP: return "there may be no memory for this";
    default: return "this conversion may fail";
    }
}

static bool may_be_zero(Prover *prover, const Expr *step) {
    Integer key;
    if (type_is_discrete(prover->db, step->type)) return interval_holds(bounds_of_value(prover, step), integer_of(0));
    return constant_grade(prover, step) < GRADE_HELD ||
           (constant_key(prover, step, &key) && !integer_magnitude_bits(key));
}

// Why a node of a user's body may panic, or NULL.
static const char *panic_cause(Prover *prover, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_PANIC:
        return expr->index == PANIC_UNREACHABLE_REACHED ? "this `unreachable` may be reached" : "this panics";
    case EXPR_ASSERT: return bounds_decide(prover, expr_child(expr, 0), true) ? NULL : "this `assert` may fail";
    case EXPR_MATCH: return match_may_panic(prover, expr) ? "a guard may change the subject of this `match`" : NULL;
    case EXPR_FOR_RANGE:
        return expr_optional(expr, 2) && may_be_zero(prover, expr_child(expr, 2)) ? "this loop's step may be zero"
                                                                                  : NULL;
    default: return check_cause(prover, expr);
    }
}

static const char *library_panic_cause(Db *db, const Expr *expr) {
    bool says_so =
        expr->kind == EXPR_ASSERT || (expr->kind == EXPR_PANIC && expr->index == PANIC_EXPLICIT) ||
        (expr->kind == EXPR_UNWRAP && !expr->handler) ||
        (expr->kind == EXPR_CALL && symbol_is(item_of(db, instance_of(db, expr->instance)->item)->path, "_Fail"));
    return says_so ? "this panics" : NULL;
}

bool expr_kind_passes_value_on(ExprKind kind) {
    return kind == EXPR_COPY || kind == EXPR_MOVE || kind == EXPR_TAKE || kind == EXPR_TEMPORARY ||
           kind == EXPR_RETYPE || kind == EXPR_UNDERLYING;
}

const Expr *expr_as_lambda(const Expr *value) {
    while (expr_kind_passes_value_on(value->kind)) value = expr_child(value, 0);
    return value->kind == EXPR_LAMBDA ? value : NULL;
}

// A function value is known if it is written out, or is what an immutable local or static was initialized with.
static bool find_target(Prover *prover, const Expr *function, Hazard *hazard) {
    Db *db = prover->db;
    while (function && (expr_kind_passes_value_on(function->kind) || function->kind == EXPR_LOCAL))
        function = function->kind == EXPR_LOCAL ? prover_source(prover, function->index) : expr_child(function, 0);
    if (!function) return false;
    if (function->kind == EXPR_STATIC && static_is_constant(db, function->instance)) {
        Body initializer = body_of(db, function->instance);
        if (!body_is_valid(&initializer)) return false;
        const Expr *root = initializer.nodes.items;
        const Expr *lambda = expr_as_lambda(root);
        if (lambda) hazard->callee_lambda = lambda->index;
        if (lambda) hazard->callee = function->instance;
        if (root->kind == EXPR_FUNCTION)
            hazard->callee = instance_substitute(db, root->instance, instance_arguments(db, function->instance));
    }
    if (function->kind == EXPR_FUNCTION) hazard->callee = function->instance;
    if (function->kind == EXPR_LAMBDA) hazard->callee_lambda = function->index;
    return hazard->callee.hash || hazard->callee_lambda;
}

static bool is_dispatched(Db *db, const Expr *call) {
    const Instance *callee = instance_of(db, call->instance);
    return callee->kind == INSTANCE_ITEM && item_signature(db, callee->item)->flags & SIGNATURE_REQUIREMENT &&
           type_kind(db, callee->arguments[callee->count - 1]) == TYPE_INTERFACE;
}

// Fills in the hazard of an operation, and gives whether it has one.
static bool find_hazard(Prover *prover, const Operation *operation, bool is_trusted, Hazard *hazard) {
    Db *db = prover->db;
    const Expr *expr = operation->expr;
    bool is_text =
        (expr->kind == EXPR_CONCATENATE || expr->kind == EXPR_UNWRAP) && type_is(db, expr->type, CORE_STRING);
    if (!is_trusted && (premise_fails(prover, operation->premise) || (is_text && constant_is_known(prover, expr)))) {
        hazard->kind = HAZARD_EXCUSED;
        return true;
    }
    if (expr->kind == EXPR_CALL_VALUE && find_target(prover, expr_child(expr, 0), hazard)) {
        hazard->kind = HAZARD_CALL;
        return true;
    }
    bool is_unknown = expr->kind == EXPR_CALL_VALUE || (expr->kind == EXPR_CALL && is_dispatched(db, expr));
    const char *cause = is_unknown   ? "the target of this call is not known"
                        : is_trusted ? library_panic_cause(db, expr)
                                     : panic_cause(prover, expr);
    if (!cause) return false;
    hazard->effects = is_unknown ? EFFECT_ANY : EFFECT_PANIC;
    hazard->cause = db_symbol(db, text_of(cause));
    return true;
}

// The flow of a trusted body is not followed: every node counts, for the body and for each lambda in it.
static Operations all_operations(Prover *prover) {
    Operations operations = {0};
    FOR_EACH (expr, prover->body->nodes) {
        for (uint32_t lambda = 0; lambda <= prover->body->lambda_count; lambda++)
            PUSH(prover->db, &operations, (Operation){.expr = expr, .lambda = lambda});
    }
    return operations;
}

Hazards compute_definition_hazards(Db *db, InstanceId key) {
    Body body = body_of(db, key);
    if (!body_is_valid(&body)) return (Hazards){0};
    Prover prover = prover_for(db, &body);
    bool is_trusted = item_in_library(db, body.item);
    Operations operations = is_trusted ? all_operations(&prover) : flow_follow(&prover);
    Array(Hazard) found = {0};
    FOR_EACH (operation, operations) {
        Hazard hazard = {.node = operation->expr->node, .lambda = operation->lambda};
        if (find_hazard(&prover, operation, is_trusted, &hazard)) PUSH(db, &found, hazard);
    }
    Hazards hazards;
    KEEP(db, hazards, found);
    return hazards;
}
