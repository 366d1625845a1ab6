#include "queries/proofs/operations/fractions.h"

#include "queries/proofs/operations/bounds.h"
#include "queries/proofs/operations/constants.h"

bool type_is_fraction(Db *db, TypeId type) {
    NumberClass class = type_number_class(db, type);
    return class == NUMBER_FLOAT || class == NUMBER_DECIMAL;
}

// Whether all of it lies where every float type has values.
static bool fraction_is_bounded(Interval interval) {
    return interval_within(interval, interval_of_scalar(SCALAR_I128));
}

// The part of `interval` in which `value op constant` may hold.
static Interval narrow_outward(Prover *prover, Interval interval, Operator op, const Expr *constant) {
    Integer bound;
    if ((op == OP_EQUAL || op == OP_LESS || op == OP_LESS_EQUAL) && constant_rounded(prover, constant, true, &bound))
        interval = interval_narrow(interval, OP_LESS_EQUAL, bound);
    if ((op == OP_EQUAL || op >= OP_GREATER) && constant_rounded(prover, constant, false, &bound))
        interval = interval_narrow(interval, OP_GREATER_EQUAL, bound);
    return interval;
}

static Interval narrow_by_bound(Prover *prover, Interval interval, TypeId type, Operator op, InstanceId bound) {
    Db *db = prover->db;
    if (bound.hash) bound = instance_substitute(db, bound, type_arguments(db, type));
    if (!bound.hash || instance_is_generic(db, bound)) return interval;
    Expr place = {.kind = EXPR_STATIC, .node = NODE_OF_NAME, .type = type_underlying(db, type), .instance = bound};
    return narrow_outward(prover, interval, op, &place);
}

static Interval declared_bounds(Prover *prover, TypeId type) {
    Db *db = prover->db;
    Interval interval = interval_everything();
    for (; type_has_contracts(db, type); type = type_base(db, type)) {
        const Contracts *contracts = declared_contracts(db, type_of(db, type)->item);
        FOR_EACH (contract, contracts->contracts) {
            if (contract->kind != CONTRACT_RANGE) continue;
            interval = narrow_by_bound(prover, interval, type, OP_GREATER_EQUAL, contract->argument);
            interval = narrow_by_bound(prover, interval, type, OP_LESS_EQUAL, contract->upper);
        }
    }
    return interval;
}

// Where a result may be rounded to. That is never past an integer that every type holds exactly, nor twice as far.
static Interval after_rounding(Interval exact) {
    if (interval_within(exact, interval_between(-(1 << 24), 1 << 24))) return exact;
    return fraction_is_bounded(exact) ? interval_apply(OP_MULTIPLY, exact, interval_between(0, 2))
                                      : interval_everything();
}

static Interval arithmetic_bounds(Prover *prover, const Expr *expr) {
    if (expr->op == OP_NEGATE) return interval_negate(fraction_bounds(prover, expr_child(expr, 0)));
    Interval left = fraction_bounds(prover, expr_child(expr, 0));
    Interval right = fraction_bounds(prover, expr_child(expr, 1));
    if (!fraction_is_bounded(left) || !fraction_is_bounded(right)) return interval_everything();
    return after_rounding(interval_apply(expr->op, left, right));
}

static const Interval *narrowed(Prover *prover, Fact *fact, const Interval *whole) {
    if (!fact) return whole;
    if (fact->narrowed) return fact->narrowed;
    Interval interval = *narrowed(prover, fact->previous, whole);
    if (fact->kind == FACT_COMPARED && constant_grade(prover, fact->other) >= GRADE_HELD)
        interval = narrow_outward(prover, interval, fact->op, fact->other);
    return fact->narrowed = arena_copy(db_scratch(prover->db), &interval, sizeof interval);
}

static Interval local_bounds(Prover *prover, const Expr *read) {
    const Expr *source = prover_source(prover, read->index);
    const Expr *loop = prover->declarations[read->index];
    Interval whole;
    if (loop && loop->kind == EXPR_FOR_RANGE) {
        whole =
            interval_hull(fraction_bounds(prover, expr_child(loop, 0)), fraction_bounds(prover, expr_child(loop, 1)));
    } else {
        whole = source ? fraction_bounds(prover, source) : declared_bounds(prover, read->type);
    }
    return *narrowed(prover, prover_notes(prover, read)->facts, &whole);
}

static Interval bounds_by_kind(Prover *prover, const Expr *expr) {
    const Expr *operand = expr_child(expr, 0);
    if (constant_grade(prover, expr) >= GRADE_HELD)
        return narrow_outward(prover, interval_everything(), OP_EQUAL, expr);
    switch (expr->kind) {
    case EXPR_LOCAL: return local_bounds(prover, expr);
    case EXPR_UNARY:
    case EXPR_ARITHMETIC: return arithmetic_bounds(prover, expr);
    case EXPR_CONSTRAIN:
        return interval_intersect(fraction_bounds(prover, operand), declared_bounds(prover, expr->type));
    case EXPR_CONVERT:
        return after_rounding(
            (type_is_discrete(prover->db, operand->type) ? bounds_of_value : fraction_bounds)(prover, operand));
    case EXPR_COPY:
    case EXPR_MOVE:
    case EXPR_TAKE:
    case EXPR_TEMPORARY:
    case EXPR_UNDERLYING:
    case EXPR_RETYPE: return fraction_bounds(prover, operand);
    default: return declared_bounds(prover, expr->type);
    }
}

Interval fraction_bounds(Prover *prover, const Expr *expr) {
    if (!type_is_fraction(prover->db, expr->type)) return interval_everything();
    NodeNotes *notes = prover_notes(prover, expr);
    if (!notes->interval) {
        Interval interval = bounds_by_kind(prover, expr);
        notes->interval = arena_copy(db_scratch(prover->db), &interval, sizeof interval);
    }
    return *notes->interval;
}
