// Closed intervals of exact integers, and their arithmetic. They own no memory.
#pragma once

#include "core/model/integer.h"
#include "queries/syntax/tree.h"

// Empty if `low` is above `high`. Nothing has such a value, so an empty interval proves everything.
HASHED_BEGIN
typedef struct {
    Integer low;
    Integer high;
} Interval;
HASHED_END

static inline Interval interval_empty(void) {
    return (Interval){integer_of(1), integer_of(0)};
}

static inline Interval interval_point(Integer value) {
    return (Interval){value, value};
}

static inline Interval interval_between(int64_t low, int64_t high) {
    return (Interval){integer_of(low), integer_of(high)};
}

static inline bool interval_is_empty(Interval interval) {
    return integer_compare(interval.low, interval.high) > 0;
}

static inline bool interval_is_point(Interval interval) {
    return integer_compare(interval.low, interval.high) == 0;
}

// Wider than any type.
Interval interval_everything(void);
// Of an integer or a `bool`.
Interval interval_of_scalar(Scalar scalar);

bool interval_within(Interval inner, Interval outer);
bool interval_holds(Interval interval, Integer value);
Interval interval_intersect(Interval left, Interval right);
Interval interval_hull(Interval left, Interval right);

Interval interval_negate(Interval interval);
// The exact results of `+`, `-` or `*`, and the bounds that the language grants `&` and `|`. Otherwise everything.
Interval interval_apply(Operator op, Interval left, Interval right);
// The part of `interval` in which `value op bound` may hold.
Interval interval_narrow(Interval interval, Operator op, Integer bound);
// Whether `left op right` holds for every pair of values.
bool interval_always(Interval left, Operator op, Interval right);

// The comparison of integers that holds when this one does not, and the one that holds with the operands exchanged.
Operator comparison_negated(Operator op);
Operator comparison_mirrored(Operator op);
