#include "queries/proofs/operations/refusals.h"

#include "queries/proofs/operations/bounds.h"
#include "queries/proofs/operations/constants.h"
#include "queries/proofs/operations/failures.h"

typedef struct {
    Prover *prover;
    Db *db;
    const Expr *expr;
    Premise *premise;
    Site site;
    bool is_evaluated; // it stands in a required expression itself, rather than in a lambda there
} Suspect;

static const char *shown(const Suspect *suspect, Integer value) {
    return integer_show(db_scratch(suspect->db), value).bytes;
}

static const char *shown_interval(const Suspect *suspect, Interval interval) {
    return db_format(suspect->db, "%s..%s", shown(suspect, interval.low), shown(suspect, interval.high));
}

static const char *type_name(const Suspect *suspect) {
    const Expr *expr = suspect->expr;
    if (expr->kind == EXPR_CONVERT && expr->index) return db_format(suspect->db, "bit[%u]", expr->index);
    return type_show(suspect->db, expr->type);
}

static bool is_known(const Suspect *suspect, size_t index) {
    const Expr *operand = expr_optional(suspect->expr, index);
    return operand && constant_is_known(suspect->prover, operand);
}

// The value of an operand that is a constant; for a number that is no integer, its key.
static bool known_value(const Suspect *suspect, size_t index, Integer *value) {
    if (!is_known(suspect, index)) return false;
    const Expr *operand = expr_child(suspect->expr, index);
    if (!type_is_discrete(suspect->db, operand->type)) return constant_key(suspect->prover, operand, value);
    Interval interval = bounds_of_value(suspect->prover, operand);
    *value = interval.low;
    return interval_is_point(interval);
}

// Asked last, so that a sound body depends on none of its conditions' values.
static bool is_excluded(const Suspect *suspect) {
    return premise_fails(suspect->prover, suspect->premise);
}

static void note_storage(const Suspect *suspect) {
    report_note(suspect->db, "`%s` holds %s", type_name(suspect),
                shown_interval(suspect, bounds_of_result(suspect->db, suspect->expr)));
}

static bool refuse_right_operand(const Suspect *suspect, NumberClass class) {
    Db *db = suspect->db;
    Operator op = suspect->expr->op;
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
    Integer right;
    if ((!divides && op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT) || !known_value(suspect, 1, &right)) return false;
    if (divides) {
        if (class == NUMBER_FLOAT || integer_magnitude_bits(right) || is_excluded(suspect)) return false;
        report(db, DIAG_DIVISION_BY_ZERO, suspect->site, "this `%s` divides by zero", operator_spelling(op));
        report_label(db, "the divisor is the constant 0");
        return true;
    }
    unsigned width = scalar_bits(type_scalar(db, suspect->expr->type));
    if (interval_holds(interval_between(0, width - 1), right) || is_excluded(suspect)) return false;
    report(db, DIAG_SHIFT_COUNT, suspect->site, "`%s` cannot be shifted by %s", type_name(suspect),
           shown(suspect, right));
    report_label(db, "the count must be from 0 to %u", width - 1);
    return true;
}

static void refuse_arithmetic(const Suspect *suspect) {
    Db *db = suspect->db;
    const Expr *expr = suspect->expr;
    if (!is_known(suspect, expr->count - 1) || type_is_long_double(db, expr->type)) return;
    NumberClass class = type_number_class(db, expr->type);
    if (refuse_right_operand(suspect, class) || !number_is_integer(class) || !is_known(suspect, 0)) return;
    Integer left;
    Integer right;
    if (!(failures_unproven(suspect->prover, expr) & ARITHMETIC_OVERFLOW) || !known_value(suspect, 0, &left) ||
        !known_value(suspect, expr->count - 1, &right) || is_excluded(suspect)) {
        return;
    }
    if (expr->op == OP_NEGATE) {
        report(db, DIAG_NEGATED_MINIMUM, suspect->site, "the negation of %s does not fit `%s`", shown(suspect, left),
               type_name(suspect));
    } else {
        report(db, expr->op == OP_SHIFT_LEFT ? DIAG_SHIFT_OVERFLOW : DIAG_CONSTANT_OVERFLOW, suspect->site,
               "`%s %s %s` overflows `%s`", shown(suspect, left), operator_spelling(expr->op), shown(suspect, right),
               type_name(suspect));
    }
    report_label(db, "this fails whenever it runs");
    note_storage(suspect);
}

static void refuse_index(const Suspect *suspect) {
    Db *db = suspect->db;
    TypeId sequence = expr_child(suspect->expr, 0)->type;
    Integer index;
    uint64_t length = 0;
    if (!known_value(suspect, 1, &index)) return;
    bool is_past = type_fixed_length(db, sequence, &length) && integer_compare(index, integer_of_unsigned(length)) >= 0;
    if ((!index.negative && !is_past) || is_excluded(suspect)) return;
    report(db, DIAG_INDEX_OUT_OF_BOUNDS, suspect->site, "index %s is out of bounds for `%s`", shown(suspect, index),
           type_show(db, sequence));
    if (is_past && length) {
        report_label(db, "the last element is at %s", shown(suspect, integer_of_unsigned(length - 1)));
    } else {
        report_label(db, is_past ? "it has no elements" : "an index is never negative");
    }
}

// The first row of the language's table that applies, or NULL.
static const char *slice_fault(const Suspect *suspect) {
    Db *db = suspect->db;
    Integer ends[2];
    bool known[2];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        known[i] = known_value(suspect, 1 + i, &ends[i]);
        if (known[i] && !interval_holds(bounds_of_storage(db, PRIMITIVE(TYPE_UINT)), ends[i]))
            return db_format(db, "%s is not a position", shown(suspect, ends[i]));
    }
    if (known[0] && known[1] && integer_compare(ends[0], ends[1]) > 0)
        return db_format(db, "it starts at %s, after its end at %s", shown(suspect, ends[0]), shown(suspect, ends[1]));
    uint64_t length = 0;
    if (!type_fixed_length(db, expr_child(suspect->expr, 0)->type, &length)) return NULL;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        bool is_included = i == 1 && !(suspect->expr->flags & EXPR_EXCLUSIVE);
        if (!known[i] || ends[i].magnitude[0] < length || (ends[i].magnitude[0] == length && !is_included)) continue;
        return db_format(db, "it %s %s, but the length is %s",
                         is_included ? "includes"
                         : i         ? "ends at"
                                     : "starts at",
                         shown(suspect, ends[i]), shown(suspect, integer_of_unsigned(length)));
    }
    return NULL;
}

static void refuse_slice(const Suspect *suspect) {
    const char *fault = slice_fault(suspect);
    if (!fault || is_excluded(suspect)) return;
    report(suspect->db, DIAG_INVALID_SLICE_RANGE, suspect->site, "this range is no part of `%s`",
           type_show(suspect->db, expr_child(suspect->expr, 0)->type));
    report_label(suspect->db, "%s", fault);
}

static void refuse_step(const Suspect *suspect) {
    Db *db = suspect->db;
    Integer step;
    Integer start;
    Integer end;
    if (!known_value(suspect, 2, &step)) return;
    bool is_zero = !integer_magnitude_bits(step);
    bool points_away = !is_zero && is_known(suspect, 1) && known_value(suspect, 0, &start) &&
                       known_value(suspect, 1, &end) && integer_compare(start, end) * (step.negative ? -1 : 1) > 0;
    if ((!is_zero && !points_away) || is_excluded(suspect)) return;
    report(db, DIAG_INVALID_STEP, prover_site(suspect->prover, expr_child(suspect->expr, 2)),
           is_zero ? "a loop cannot have a step of zero" : "this step points away from the end of the range");
    if (points_away)
        report_help(db, "a range that %s needs a %s step", step.negative ? "ascends" : "descends",
                    step.negative ? "positive" : "negative");
}

// "300", or "this constant" for what is no integer. NULL if the operand fails by itself.
static const char *failing_constant(const Suspect *suspect) {
    const Expr *operand = expr_child(suspect->expr, 0);
    Integer value;
    if (!constant_is_known(suspect->prover, suspect->expr) || !failures_unproven(suspect->prover, suspect->expr))
        return NULL;
    if (number_is_integer(type_number_class(suspect->db, operand->type)))
        return known_value(suspect, 0, &value) ? shown(suspect, value) : NULL;
    return constant_panics(suspect->prover, operand) ? NULL : "this constant";
}

static void refuse_contract(const Suspect *suspect) {
    Db *db = suspect->db;
    const char *constant = failing_constant(suspect);
    if (!constant || (!(suspect->expr->flags & EXPR_LITERAL) && is_excluded(suspect))) return;
    report(db, DIAG_BROKEN_CONTRACT, suspect->site, "%s breaks a contract of `%s`", constant, type_name(suspect));
    report_related(db, site_of_item(type_of(db, suspect->expr->type)->item), "the contracts are declared here");
}

static void explain_conversion(const Suspect *suspect, Failures failures) {
    Db *db = suspect->db;
    const Expr *expr = suspect->expr;
    const Expr *operand = expr_child(expr, 0);
    if (type_is_discrete(db, operand->type))
        report_label(db, "the value may be any of %s",
                     shown_interval(suspect, bounds_of_value(suspect->prover, operand)));
    if (expr->kind == EXPR_TO_ENUM) {
        report_help(db, "write `try` before it; the failure is an `EnumValueError`");
        return;
    }
    if (type_is_discrete(db, expr->type) && failures & CONVERSION_OUT_OF_RANGE) note_storage(suspect);
    if (failures & CONVERSION_PRECISION_LOSS) {
        report_help(db, "a conversion never rounds by itself: write `try` before it%s",
                    failures == CONVERSION_PRECISION_LOSS ? ", or pass a `RoundingMode`" : "");
    } else if (expr->index) {
        report_help(db, "compare the value with constants first, or truncate it with `%s(...)`", type_name(suspect));
    } else if (type_is_discrete(db, operand->type)) {
        report_help(db, "write `try` before it, compare the value with constants first, or truncate it with `bit[N]`");
    } else {
        report_help(db, "write `try` before it; the failure is a `ConversionError`");
    }
}

static void refuse_conversion(const Suspect *suspect) {
    Db *db = suspect->db;
    const Expr *expr = suspect->expr;
    const Expr *operand = expr_child(expr, 0);
    // An enum that may not fit gives a `Result`, even if it is a constant.
    if (operand->kind == EXPR_RETYPE && type_kind(db, expr_child(operand, 0)->type) == TYPE_ENUM) return;
    bool is_checked = expr->handler || expr->flags & EXPR_PANICS;
    if (expr->flags & EXPR_PANICS && suspect->is_evaluated) return;
    const char *constant = failing_constant(suspect);
    if (constant && !(is_checked && is_excluded(suspect))) {
        report(db, DIAG_CONSTANT_RANGE, suspect->site, "%s is not a value of `%s`", constant, type_name(suspect));
        if (expr->kind == EXPR_CONVERT && type_is_discrete(db, expr->type)) note_storage(suspect);
        return;
    }
    Failures failures = is_checked ? 0 : failures_unproven(suspect->prover, expr);
    if (!failures) return;
    report(db, DIAG_UNPROVEN_CONVERSION, suspect->site, "converting `%s` to `%s` may fail%s",
           type_show(db, operand->type), type_name(suspect), expr->index ? "" : ", so it needs `try`");
    explain_conversion(suspect, failures);
}

void refusals_report(Prover *prover, const Operation *operation) {
    const Expr *expr = operation->expr;
    bool is_evaluated = prover->body->requirement != REQUIRED_NOT && !operation->lambda;
    Suspect suspect = {prover, prover->db, expr, operation->premise, prover_site(prover, expr), is_evaluated};
    if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_TO_ENUM) refuse_conversion(&suspect);
    // Evaluation reports the other failures of a required expression, if it reaches them.
    if (is_evaluated) return;
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_ARITHMETIC: refuse_arithmetic(&suspect); break;
    case EXPR_ELEMENT: refuse_index(&suspect); break;
    case EXPR_SLICE: refuse_slice(&suspect); break;
    case EXPR_FOR_RANGE: refuse_step(&suspect); break;
    case EXPR_CONSTRAIN: refuse_contract(&suspect); break;
    default: break;
    }
}
