#include "queries/proofs/operations/interval.h"

static Integer least(Integer left, Integer right) {
    return integer_compare(left, right) <= 0 ? left : right;
}

static Integer greatest(Integer left, Integer right) {
    return integer_compare(left, right) >= 0 ? left : right;
}

Interval interval_everything(void) {
    Integer far = integer_mask((64 * INTEGER_LIMBS) - 1);
    return (Interval){integer_negate(far), far};
}

Interval interval_of_scalar(Scalar scalar) {
    return scalar == SCALAR_BOOL ? interval_between(0, 1) : (Interval){integer_min(scalar), integer_max(scalar)};
}

bool interval_within(Interval inner, Interval outer) {
    return interval_is_empty(inner) || (interval_holds(outer, inner.low) && interval_holds(outer, inner.high));
}

bool interval_holds(Interval interval, Integer value) {
    return integer_compare(interval.low, value) <= 0 && integer_compare(value, interval.high) <= 0;
}

Interval interval_intersect(Interval left, Interval right) {
    return (Interval){greatest(left.low, right.low), least(left.high, right.high)};
}

Interval interval_hull(Interval left, Interval right) {
    if (interval_is_empty(left) || interval_is_empty(right)) return interval_is_empty(left) ? right : left;
    return (Interval){least(left.low, right.low), greatest(left.high, right.high)};
}

Interval interval_negate(Interval interval) {
    return (Interval){integer_negate(interval.high), integer_negate(interval.low)};
}

static Interval scaled(Interval interval, Integer factor) {
    return interval_hull(interval_point(integer_multiply(interval.low, factor)),
                         interval_point(integer_multiply(interval.high, factor)));
}

static Interval masked_by(Interval mask) {
    return mask.low.negative ? interval_everything() : (Interval){integer_of(0), mask.high};
}

Interval interval_apply(Operator op, Interval left, Interval right) {
    if (interval_is_empty(left) || interval_is_empty(right)) return interval_empty();
    switch (op) {
    case OP_ADD: return (Interval){integer_add(left.low, right.low), integer_add(left.high, right.high)};
    case OP_SUBTRACT: return interval_apply(OP_ADD, left, interval_negate(right));
    case OP_MULTIPLY: return interval_hull(scaled(left, right.low), scaled(left, right.high));
    case OP_BIT_AND: return interval_intersect(masked_by(left), masked_by(right));
    case OP_BIT_OR:
        if (left.low.negative || right.low.negative) return interval_everything();
        return (Interval){integer_of(0), integer_mask(integer_magnitude_bits(greatest(left.high, right.high)))};
    default: return interval_everything();
    }
}

Interval interval_narrow(Interval interval, Operator op, Integer bound) {
    Integer below = integer_add(bound, integer_of(-1));
    Integer above = integer_add(bound, integer_of(1));
    switch (op) {
    case OP_EQUAL: return interval_intersect(interval, interval_point(bound));
    case OP_NOT_EQUAL:
        if (integer_compare(interval.low, bound) == 0) return (Interval){above, interval.high};
        return integer_compare(interval.high, bound) == 0 ? (Interval){interval.low, below} : interval;
    case OP_LESS: return (Interval){interval.low, least(interval.high, below)};
    case OP_LESS_EQUAL: return (Interval){interval.low, least(interval.high, bound)};
    case OP_GREATER: return (Interval){greatest(interval.low, above), interval.high};
    case OP_GREATER_EQUAL: return (Interval){greatest(interval.low, bound), interval.high};
    default: return interval;
    }
}

bool interval_always(Interval left, Operator op, Interval right) {
    Interval difference = interval_apply(OP_SUBTRACT, left, right);
    return interval_is_empty(difference) ||
           interval_is_empty(interval_narrow(difference, comparison_negated(op), integer_of(0)));
}

Operator comparison_negated(Operator op) {
    static const Operator NEGATED[] = {OP_NOT_EQUAL, OP_EQUAL, OP_GREATER_EQUAL, OP_GREATER, OP_LESS_EQUAL, OP_LESS};
    return NEGATED[op - OP_EQUAL];
}

Operator comparison_mirrored(Operator op) {
    static const Operator MIRRORED[] = {OP_EQUAL, OP_NOT_EQUAL, OP_GREATER, OP_GREATER_EQUAL, OP_LESS, OP_LESS_EQUAL};
    return MIRRORED[op - OP_EQUAL];
}
