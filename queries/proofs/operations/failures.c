#include "queries/proofs/operations/failures.h"

#include "core/model/ir.h"
#include "queries/foreign/long_double.h"
#include "queries/proofs/operations/bounds.h"
#include "queries/proofs/operations/constants.h"
#include "queries/proofs/operations/enums.h"
#include "queries/proofs/operations/fractions.h"

// The variants of the other error types, in order.
enum { INDEX_OUT_OF_BOUNDS = 1 << 0 };
enum { RANGE_INVALID = 1 << 0, RANGE_START_AFTER_END = 1 << 1, RANGE_OUT_OF_BOUNDS = 1 << 2 };
enum { ENUM_UNDECLARED_VALUE = 1 << 0, ENUM_OUT_OF_RANGE = 1 << 1 };
enum { ALLOCATION_FAILED = 1 << 0 }; // of both StringError and CollectionError

enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };

typedef struct {
    Prover *prover;
    Db *db;
    const Expr *expr;
    bool proves; // or else it looks at types alone
} Check;

static Interval operand_bounds(const Check *check, size_t index) {
    const Expr *operand = expr_child(check->expr, index);
    if (operand->type.hash == TYPE_NEVER) return interval_empty();
    return check->proves ? bounds_of_value(check->prover, operand) : bounds_of_storage(check->db, operand->type);
}

static Failures unless(bool is_safe, Failures failures) {
    return is_safe ? 0 : failures;
}

// For what intervals cannot judge: nothing fails if the operands are constants and the evaluator gets through.
static Failures unless_evaluated(const Check *check, Failures failures) {
    if (!failures || !check->proves || !constant_has_operands(check->prover, check->expr)) return failures;
    return constant_panics(check->prover, check->expr) ? failures : 0;
}

static Failures shift_failures(const Check *check, Scalar scalar) {
    Interval valid = interval_between(0, scalar_bits(scalar) - 1);
    Interval count = operand_bounds(check, 1);
    Failures failures = unless(interval_within(count, valid), ARITHMETIC_INVALID_SHIFT);
    count = interval_intersect(count, valid);
    if (check->expr->op == OP_SHIFT_RIGHT || !scalar_is_signed(scalar) || interval_is_empty(count)) return failures;
    Interval factor = interval_point(integer_add(integer_mask(count.high.magnitude[0]), integer_of(1)));
    Interval farthest = interval_apply(OP_MULTIPLY, operand_bounds(check, 0), factor);
    return failures | unless(interval_within(farthest, interval_of_scalar(scalar)), ARITHMETIC_OVERFLOW);
}

static Failures division_failures(const Check *check, Scalar scalar) {
    Interval divisor = operand_bounds(check, 1);
    bool overflows =
        interval_holds(divisor, integer_of(-1)) && interval_holds(operand_bounds(check, 0), integer_min(scalar));
    return unless(!interval_holds(divisor, integer_of(0)), ARITHMETIC_DIVISION_BY_ZERO) |
           unless(!overflows, ARITHMETIC_OVERFLOW);
}

static Failures decimal_failures(const Check *check) {
    Failures failures = ARITHMETIC_OVERFLOW | ARITHMETIC_SCALE_OVERFLOW | ARITHMETIC_PRECISION_EXHAUSTED;
    if (check->expr->op == OP_DIVIDE || check->expr->op == OP_REMAINDER) {
        const Expr *divisor = expr_child(check->expr, 1);
        Integer key;
        bool is_nonzero = check->proves && constant_grade(check->prover, divisor) >= GRADE_HELD &&
                          constant_key(check->prover, divisor, &key) && integer_magnitude_bits(key);
        failures |= unless(is_nonzero, ARITHMETIC_DIVISION_BY_ZERO);
    }
    return unless_evaluated(check, failures);
}

static Failures arithmetic_failures(const Check *check) {
    const Expr *expr = check->expr;
    NumberClass class = type_number_class(check->db, expr->type);
    if (class == NUMBER_DECIMAL) return decimal_failures(check);
    if (!number_is_integer(class)) return 0;
    Scalar scalar = type_scalar(check->db, expr->type);
    Interval exact;
    switch (expr->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY: exact = interval_apply(expr->op, operand_bounds(check, 0), operand_bounds(check, 1)); break;
    case OP_NEGATE: exact = interval_negate(operand_bounds(check, 0)); break;
    case OP_DIVIDE:
    case OP_REMAINDER: return division_failures(check, scalar);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return shift_failures(check, scalar);
    default: return 0;
    }
    return unless(interval_within(exact, interval_of_scalar(scalar)), ARITHMETIC_OVERFLOW);
}

static Interval around_zero(Integer magnitude) {
    return (Interval){integer_negate(magnitude), magnitude};
}

// The significant bits of a binary floating-point type; 0 for any other.
static unsigned float_digits(Db *db, TypeId type) {
    if (type_is_long_double(db, type)) return long_double_precision(db->platform);
    return type_scalar(db, type) == SCALAR_F32 ? 24 : type_scalar(db, type) == SCALAR_F64 ? 53 : 0;
}

static Failures integer_to_float(const Check *check, Interval value, unsigned digits, bool rounds) {
    Integer largest = integer_add(integer_mask(128), integer_negate(integer_mask(128 - digits)));
    bool is_exact = interval_within(value, around_zero(integer_add(integer_mask(digits), integer_of(1))));
    return unless_evaluated(
        check, unless(digits > 24 || interval_within(value, around_zero(largest)), CONVERSION_OUT_OF_RANGE) |
                   unless(rounds || is_exact, CONVERSION_PRECISION_LOSS));
}

static Failures from_integer(const Check *check, bool rounds) {
    Db *db = check->db;
    TypeId target = check->expr->type;
    Interval value = operand_bounds(check, 0);
    if (type_is_discrete(db, target)) {
        bool fits = interval_within(value, bounds_of_result(db, check->expr));
        if (target.hash != TYPE_RUNE) return unless(fits, CONVERSION_OUT_OF_RANGE);
        Interval surrogates = interval_intersect(value, interval_between(FIRST_SURROGATE, LAST_SURROGATE));
        return unless(fits && interval_is_empty(surrogates), CONVERSION_INVALID_SCALAR);
    }
    if (float_digits(db, target)) return integer_to_float(check, value, float_digits(db, target), rounds);
    Interval coefficients = interval_of_scalar(type_is(db, target, CORE_DECIMAL) ? SCALAR_I64 : SCALAR_I128);
    return unless_evaluated(check, unless(rounds || interval_within(value, coefficients),
                                          CONVERSION_OUT_OF_RANGE | CONVERSION_PRECISION_LOSS));
}

static Failures from_fraction(const Check *check, TypeId source, bool rounds) {
    Db *db = check->db;
    TypeId target = check->expr->type;
    unsigned from = float_digits(db, source);
    unsigned to = float_digits(db, target);
    Failures inexact = unless(rounds, CONVERSION_PRECISION_LOSS);
    Failures non_finite = unless(!from, CONVERSION_NON_FINITE);
    if (to) return unless(from && from <= to, CONVERSION_OUT_OF_RANGE | inexact);
    if (type_scalar(db, target)) return non_finite | CONVERSION_OUT_OF_RANGE | inexact;
    if (SAME(source, target) || type_is(db, source, CORE_DECIMAL)) return 0;
    // Any finite float can be rounded to a decimal.
    return non_finite | inexact | unless(from && rounds, CONVERSION_OUT_OF_RANGE | CONVERSION_SCALE_OVERFLOW);
}

static Failures conversion_failures(const Check *check) {
    TypeId source = expr_child(check->expr, 0)->type;
    bool rounds = expr_optional(check->expr, 1);
    if (check->expr->type.hash == TYPE_BOOL) return 0;
    if (type_is_discrete(check->db, source)) return from_integer(check, rounds);
    Failures failures = from_fraction(check, source, rounds);
    if (failures && check->proves && rounds) {
        Interval value = fraction_bounds(check->prover, expr_child(check->expr, 0));
        bool is_whole = type_is_discrete(check->db, check->expr->type);
        if (is_whole ? interval_within(value, bounds_of_result(check->db, check->expr))
                     : interval_within(value, interval_of_scalar(SCALAR_I64))) {
            return 0;
        }
    }
    return unless_evaluated(check, failures);
}

static Failures enum_failures(const Check *check) {
    Db *db = check->db;
    TypeId type = check->expr->type;
    // Of a width that each instance settles, only the first bit is certain.
    if (type_kind(db, type_representation(db, type)) == TYPE_DEFERRED)
        return unless(interval_within(operand_bounds(check, 0), (Interval){integer_of(0), integer_of(1)}),
                      ENUM_OUT_OF_RANGE);
    if (!type_is_discrete(db, type)) return unless_evaluated(check, ENUM_UNDECLARED_VALUE);
    Interval value = operand_bounds(check, 0);
    Interval capacity = enum_capacity(db, type);
    return unless(interval_within(value, capacity), ENUM_OUT_OF_RANGE) |
           unless(enum_has_all(db, type, interval_intersect(value, capacity)), ENUM_UNDECLARED_VALUE);
}

static bool is_named_over(Db *db, TypeId type, TypeId base) {
    while (type_kind(db, type) == TYPE_NAMED && !SAME(type, base)) type = type_base(db, type);
    return SAME(type, base);
}

// The type whose contracts a value has already met, before the conversions that brought it here.
static TypeId tested_type(const Expr *value) {
    while (value->kind == EXPR_RETYPE) value = expr_child(value, 0);
    return value->kind == EXPR_ARITHMETIC || value->kind == EXPR_UNARY ? (TypeId){0} : value->type;
}

static bool meets_contracts(const Check *check) {
    Db *db = check->db;
    const Expr *value = expr_child(check->expr, 0);
    bool has_range = false;
    for (TypeId type = value->type; type_kind(db, type) == TYPE_NAMED; type = type_base(db, type)) {
        if (is_named_over(db, tested_type(value), type)) break;
        FOR_EACH (contract, declared_contracts(db, type_of(db, type)->item)->contracts) {
            if (contract->kind != CONTRACT_RANGE || !type_is_discrete(db, type)) return false;
            has_range = true;
        }
    }
    return !has_range || interval_within(bounds_of_value(check->prover, value), bounds_of_type(db, value->type));
}

static Failures contract_failures(const Check *check) {
    if (check->proves && meets_contracts(check)) return 0;
    bool has_scale = type_number_class(check->db, check->expr->type) == NUMBER_DECIMAL;
    return unless_evaluated(check, CONVERSION_CONTRACT |
                                       unless(!has_scale, CONVERSION_PRECISION_LOSS | CONVERSION_OUT_OF_RANGE));
}

static bool is_position(const Check *check, size_t operand) {
    return interval_within(operand_bounds(check, operand), bounds_of_storage(check->db, PRIMITIVE(TYPE_UINT)));
}

static bool is_inside(const Check *check, size_t operand, Operator op) {
    return check->proves && bounds_below_length(check->prover, expr_child(check->expr, operand), op, check->expr);
}

static Failures slice_failures(const Check *check) {
    bool has_start = expr_optional(check->expr, 1);
    bool has_end = expr_optional(check->expr, 2);
    Operator end_to_length = check->expr->flags & EXPR_EXCLUSIVE ? OP_LESS_EQUAL : OP_LESS;
    bool is_valid = (!has_start || is_position(check, 1)) && (!has_end || is_position(check, 2));
    bool is_ordered =
        !has_start || !has_end || interval_always(operand_bounds(check, 1), OP_LESS_EQUAL, operand_bounds(check, 2));
    bool fits = has_end ? is_inside(check, 2, end_to_length) : !has_start || is_inside(check, 1, OP_LESS_EQUAL);
    return unless(is_valid, RANGE_INVALID) | unless(is_ordered, RANGE_START_AFTER_END) |
           unless(fits, RANGE_OUT_OF_BOUNDS);
}

// Some carriers are the compiler's own, and stand for a check.
static Failures unwrap_failures(const Check *check) {
    const Expr *carrier = expr_child(check->expr, 0);
    if (check->expr->index == PANIC_EXPLICIT) return ALLOCATION_FAILED;
    if (check->proves && constant_is_known(check->prover, check->expr)) return 0;
    const Expr *success = carrier->kind == EXPR_TRY && carrier->flags & EXPR_IMPLICIT ? expr_child(carrier, 0) : NULL;
    if (!success || expr_child(success, 0)->kind != EXPR_CONVERT) return ANY_FAILURE;
    return (check->proves ? failures_unproven : failures_by_type)(check->prover, expr_child(success, 0));
}

static Failures failures_of(const Check *check) {
    const Expr *expr = check->expr;
    if (expr->flags & EXPR_TRUSTED) return 0;
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_ARITHMETIC: return arithmetic_failures(check);
    case EXPR_CONVERT: return conversion_failures(check);
    case EXPR_TO_ENUM: return enum_failures(check);
    case EXPR_CONSTRAIN: return contract_failures(check);
    case EXPR_ELEMENT: return unless(is_position(check, 1) && is_inside(check, 1, OP_LESS), INDEX_OUT_OF_BOUNDS);
    case EXPR_ENTRY: return INDEX_OUT_OF_BOUNDS;
    case EXPR_SLICE: return slice_failures(check);
    case EXPR_CONCATENATE: return unless(check->proves && constant_is_known(check->prover, expr), ALLOCATION_FAILED);
    case EXPR_UNWRAP: return unwrap_failures(check);
    case EXPR_INSERT: return ANY_FAILURE;
    default: return 0;
    }
}

Failures failures_by_type(Prover *prover, const Expr *expr) {
    return failures_of(&(Check){prover, prover->db, expr, false});
}

// Types come first, so that a body depends on no value that it can do without.
Failures failures_unproven(Prover *prover, const Expr *expr) {
    return failures_by_type(prover, expr) ? failures_of(&(Check){prover, prover->db, expr, true}) : 0;
}
