#include "queries/proofs/operations/bounds.h"

#include "queries/proofs/operations/constants.h"
#include "queries/proofs/operations/enums.h"
#include "queries/proofs/operations/fractions.h"
#include "queries/values/values.h"

enum { LAST_RUNE = 0x10FFFF };

Interval bounds_of_storage(Db *db, TypeId type) {
    if (type_underlying(db, type).hash == TYPE_RUNE) return interval_between(0, LAST_RUNE);
    return interval_of_scalar(type_scalar(db, type));
}

Interval bounds_of_result(Db *db, const Expr *expr) {
    if (expr->kind == EXPR_CONVERT && expr->index) return (Interval){integer_of(0), integer_mask(expr->index)};
    return bounds_of_storage(db, expr->type);
}

static Interval narrow_by_bound(Db *db, Interval interval, TypeId type, Operator op, InstanceId bound) {
    if (!bound.hash) return interval;
    bound = instance_substitute(db, bound, type_arguments(db, type));
    if (bound.hash && instance_is_generic(db, bound)) return interval;
    Integer value;
    return value_integer(db, bound, &value) ? interval_narrow(interval, op, value) : interval_empty();
}

Interval bounds_of_type(Db *db, TypeId type) {
    if (type_kind(db, type) == TYPE_ENUM) return enum_interval(db, type);
    if (type_kind(db, type) != TYPE_NAMED) return bounds_of_storage(db, type);
    Interval interval = bounds_of_type(db, type_base(db, type));
    if (!type_has_contracts(db, type)) return interval;
    const Contracts *contracts = declared_contracts(db, type_of(db, type)->item);
    FOR_EACH (contract, contracts->contracts) {
        if (contract->kind != CONTRACT_RANGE) continue;
        interval = narrow_by_bound(db, interval, type, OP_GREATER_EQUAL, contract->argument);
        interval = narrow_by_bound(db, interval, type, contract->exclusive ? OP_LESS : OP_LESS_EQUAL, contract->upper);
    }
    return contracts->is_valid ? interval : interval_empty();
}

static const Interval *remember(Db *db, Interval interval) {
    return arena_copy(db_scratch(db), &interval, sizeof interval);
}

// What is left of `whole` once every comparison with a single value is applied.
static const Interval *narrowed(Prover *prover, Fact *fact, const Interval *whole) {
    if (!fact) return whole;
    if (fact->narrowed) return fact->narrowed;
    const Interval *before = narrowed(prover, fact->previous, whole);
    fact->narrowed = before;
    if (fact->kind == FACT_COMPARED) {
        Interval other = bounds_of_value(prover, fact->other);
        if (interval_is_empty(other)) fact->narrowed = remember(prover->db, other);
        if (interval_is_point(other))
            fact->narrowed = remember(prover->db, interval_narrow(*before, fact->op, other.low));
    }
    return fact->narrowed;
}

static Interval loop_bounds(Prover *prover, const Expr *loop) {
    Interval start = bounds_of_value(prover, expr_child(loop, 0));
    Interval end = bounds_of_value(prover, expr_child(loop, 1));
    const Expr *step = expr_optional(loop, 2);
    Interval steps = step ? bounds_of_value(prover, step) : interval_between(1, 1);
    if (interval_is_empty(start) || interval_is_empty(end)) return interval_empty();
    int64_t short_of_end = (loop->flags & EXPR_EXCLUSIVE) != 0;
    Interval upward = {start.low, integer_add(end.high, integer_of(-short_of_end))};
    Interval downward = {integer_add(end.low, integer_of(short_of_end)), start.high};
    return interval_hull(steps.high.negative ? interval_empty() : upward,
                         steps.low.negative ? downward : interval_empty());
}

static Interval local_bounds(Prover *prover, const Expr *read) {
    const Expr *declaration = prover->declarations[read->index];
    const Expr *source = prover_source(prover, read->index);
    Interval whole;
    if (declaration && declaration->kind == EXPR_FOR_RANGE) {
        whole = loop_bounds(prover, declaration);
    } else if (source && !(prover->body->locals.items[read->index].flags & LOCAL_ALIAS)) {
        whole = bounds_of_value(prover, source);
    } else {
        whole = bounds_of_type(prover->db, read->type);
    }
    return *narrowed(prover, prover_notes(prover, read)->facts, remember(prover->db, whole));
}

static Interval evaluated(Prover *prover, const Expr *expr) {
    Integer value;
    return constant_integer(prover, expr, &value) ? interval_point(value) : interval_empty();
}

static Interval operator_bounds(Prover *prover, const Expr *expr) {
    bool is_exact = expr->op >= OP_ADD && expr->op <= OP_MULTIPLY;
    if (!is_exact && constant_grade(prover, expr) >= GRADE_FIXED) return evaluated(prover, expr);
    if (!is_exact && expr->op != OP_BIT_AND && expr->op != OP_BIT_OR && expr->op != OP_NEGATE)
        return interval_everything();
    Interval left = bounds_of_value(prover, expr_child(expr, 0));
    if (expr->op == OP_NEGATE) return interval_negate(left);
    return interval_apply(expr->op, left, bounds_of_value(prover, expr_child(expr, 1)));
}

// A node that computes a value of a named type has not met its contracts yet, so only the others get their interval.
static Interval unclipped_bounds(Prover *prover, const Expr *expr) {
    Db *db = prover->db;
    const Expr *operand = expr_child(expr, 0);
    switch (expr->kind) {
    case EXPR_LOCAL: return local_bounds(prover, expr);
    case EXPR_UNARY:
    case EXPR_ARITHMETIC: return operator_bounds(prover, expr);
    case EXPR_TO_ENUM:
    case EXPR_CONSTRAIN: return interval_intersect(bounds_of_value(prover, operand), bounds_of_type(db, expr->type));
    case EXPR_COPY:
    case EXPR_MOVE:
    case EXPR_TAKE:
    case EXPR_TEMPORARY:
    case EXPR_UNDERLYING:
    case EXPR_RETYPE:
    case EXPR_CONVERT:
        if (expr->kind == EXPR_CONVERT && expr->type.hash == TYPE_BOOL) break;
        if (type_is_discrete(db, operand->type)) return bounds_of_value(prover, operand);
        if (expr->kind == EXPR_CONVERT && constant_grade(prover, expr) < GRADE_HELD)
            return fraction_bounds(prover, operand);
        break;
    case EXPR_TRUNCATE:
        if (constant_grade(prover, expr) >= GRADE_FIXED) break;
        return (Interval){integer_of(0), integer_mask(expr->index)};
    case EXPR_TRY: {
        Interval interval = bounds_of_value(prover, operand);
        FOR_OPERANDS (handler, expr, 1) {
            if (handler->type.hash != TYPE_NEVER) interval = bounds_of_type(db, expr->type);
        }
        return interval;
    }
    default: break;
    }
    return constant_grade(prover, expr) >= GRADE_HELD ? evaluated(prover, expr) : bounds_of_type(db, expr->type);
}

Interval bounds_of_value(Prover *prover, const Expr *expr) {
    if (expr->kind == EXPR_INTEGER) return interval_point(expr_integer(prover->db, expr));
    if (expr->type.hash == TYPE_NEVER) return interval_empty();
    NodeNotes *notes = prover_notes(prover, expr);
    if (!notes->interval) {
        Interval storage = bounds_of_result(prover->db, expr);
        notes->interval = remember(prover->db, interval_intersect(unclipped_bounds(prover, expr), storage));
    }
    return *notes->interval;
}

// Of the length of the sequence that an ELEMENT or a SLICE is taken from.
static Interval bounds_of_length(Prover *prover, const Expr *access) {
    uint64_t length = 0;
    if (type_fixed_length(prover->db, expr_child(access, 0)->type, &length))
        return interval_point(integer_of_unsigned(length));
    const Interval *any = remember(prover->db, bounds_of_storage(prover->db, PRIMITIVE(TYPE_UINT)));
    return *narrowed(prover, prover_notes(prover, access)->facts, any);
}

// Whether `expr` is the length of the sequence of `access`, which has not changed since.
static bool is_length_of(const Prover *prover, const Expr *expr, const Expr *access) {
    const Fact *then = expr->kind == EXPR_LENGTH ? prover_notes(prover, expr)->facts : NULL;
    const Fact *now = prover_notes(prover, access)->facts;
    return then && now && then->first == now->first;
}

bool bounds_below_length(Prover *prover, const Expr *position, Operator op, const Expr *access) {
    const Expr *place = expr_read_place(position);
    const Fact *fact = place && place->kind == EXPR_LOCAL ? prover_notes(prover, place)->facts : NULL;
    for (; fact; fact = fact->previous) {
        bool is_upper_bound = fact->kind == FACT_COMPARED && (fact->op == OP_LESS || fact->op == op);
        if (is_upper_bound && is_length_of(prover, fact->other, access)) return true;
    }
    return interval_always(bounds_of_value(prover, position), op, bounds_of_length(prover, access));
}

static bool always(Prover *prover, const Expr *left, Operator op, const Expr *right) {
    return interval_always(bounds_of_value(prover, left), op, bounds_of_value(prover, right));
}

static bool decide_membership(Prover *prover, const Expr *test, bool truth) {
    const Operator ops[] = {OP_GREATER_EQUAL, test->flags & EXPR_EXCLUSIVE ? OP_LESS : OP_LESS_EQUAL};
    for (size_t side = 0; side < COUNT_OF(ops); side++) {
        const Expr *bound = expr_optional(test, 1 + side);
        Operator op = truth ? ops[side] : comparison_negated(ops[side]);
        if (bound && always(prover, expr_child(test, 0), op, bound) != truth) return !truth;
    }
    return truth;
}

bool bounds_decide(Prover *prover, const Expr *condition, bool truth) {
    const Expr *left = expr_child(condition, 0);
    if (condition->kind == EXPR_UNARY) return bounds_decide(prover, left, !truth);
    if (condition->kind == EXPR_LOGICAL) {
        bool needs_both = (condition->op == OP_AND) == truth;
        bool first = bounds_decide(prover, left, truth);
        return first == needs_both ? bounds_decide(prover, left + 1, truth) : first;
    }
    if (condition->kind == EXPR_COMPARE && type_is_discrete(prover->db, left->type))
        return always(prover, left, truth ? condition->op : comparison_negated(condition->op), left + 1);
    if (condition->kind == EXPR_IN_RANGE && type_is_discrete(prover->db, left->type))
        return decide_membership(prover, condition, truth);
    return interval_within(bounds_of_value(prover, condition), interval_between(truth, truth));
}
