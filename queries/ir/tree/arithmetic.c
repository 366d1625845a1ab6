// Arithmetic: one checked instruction or, under `try`, explicit tests before an unchecked one.
#include "queries/ir/tree/translator.h"

enum { ARITHMETIC_OVERFLOW, ARITHMETIC_DIVISION_BY_ZERO, ARITHMETIC_INVALID_SHIFT };

static const Failure OVERFLOWED = {CORE_ARITHMETIC_ERROR, ARITHMETIC_OVERFLOW, PANIC_ARITHMETIC_OVERFLOW};
static const Failure ZERO_DIVISOR = {CORE_ARITHMETIC_ERROR, ARITHMETIC_DIVISION_BY_ZERO, PANIC_DIVISION_BY_ZERO};
static const Failure BAD_COUNT = {CORE_ARITHMETIC_ERROR, ARITHMETIC_INVALID_SHIFT, PANIC_INVALID_SHIFT};

static const struct {
    IrOp op;
    const char *in_library; // after the name of a family of numbers
} OPERATIONS[] = {
    [OP_ADD] = {IR_ADD, "Add"},
    [OP_SUBTRACT] = {IR_SUBTRACT, "Subtract"},
    [OP_MULTIPLY] = {IR_MULTIPLY, "Multiply"},
    [OP_DIVIDE] = {IR_DIVIDE, "Divide"},
    [OP_REMAINDER] = {IR_REMAINDER, "Remainder"},
    [OP_BIT_AND] = {IR_AND, NULL},
    [OP_BIT_OR] = {IR_OR, NULL},
    [OP_BIT_XOR] = {IR_XOR, NULL},
    [OP_SHIFT_LEFT] = {IR_SHIFT_LEFT, NULL},
    [OP_SHIFT_RIGHT] = {IR_SHIFT_RIGHT, NULL},
};

static IrReg call_library(Translator *t, const Expr *expr, const char *name, Operands operands, IrReg into) {
    TypeId type = type_underlying(t->db, type_of_expr(t, expr));
    if (!object_is_decimal(t->b, type))
        return object_call_core(t->b, db_format(t->db, "_LongDouble%s", name), NO_TYPES, into, operands).value;
    Returned result = object_call_core(t->b, db_format(t->db, "_Decimal%s", name), TYPES(type), 0, operands);
    return fail_or_unwrap(t, expr, result, PANIC_ARITHMETIC_OVERFLOW, into);
}

static IrReg is_not_minimum(Builder *b, IrReg value) {
    Scalar scalar = build_scalar_of(b, value);
    return build_test(b, IR_NOT_EQUAL, value, build_number(b, scalar, integer_min(scalar)));
}

IrReg translate_unary(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    IrReg operand = translate_value(t, expr_child(expr, 0), 0);
    if (!b->reachable) return 0;
    if (expr->op != OP_NEGATE) return build_operation(b, IR_NOT, 0, operand, 0);
    if (into) return call_library(t, expr, "Negate", OPERANDS(operand), into);
    bool can_fail = scalar_is_integer(build_scalar_of(b, operand)) && !(expr->flags & EXPR_TRUSTED);
    if (can_fail && expr->handler) fail_unless(t, expr, is_not_minimum(b, operand), OVERFLOWED);
    return build_operation(b, IR_NEGATE, can_fail && !expr->handler ? IR_CHECKED : 0, operand, 0);
}

static bool can_fail(Builder *b, IrOp op, IrReg left, IrReg right) {
    Scalar scalar = build_scalar_of(b, left);
    if (!scalar_is_integer(scalar) || op == IR_AND || op == IR_OR || op == IR_XOR) return false;
    Integer known;
    if (!build_known(b, right, &known)) return true;
    if (op == IR_DIVIDE || op == IR_REMAINDER) {
        return !integer_compare(known, integer_of(0)) || !integer_compare(known, integer_of(-1));
    }
    if (op == IR_SHIFT_RIGHT || (op == IR_SHIFT_LEFT && !scalar_is_signed(scalar))) {
        return known.negative || integer_compare(known, integer_of(scalar_bits(scalar))) >= 0;
    }
    return true;
}

static void test_division(Translator *t, const Expr *expr, IrReg left, IrReg right) {
    Builder *b = t->b;
    Scalar scalar = build_scalar_of(b, left);
    fail_unless(t, expr, build_is_nonzero(b, right), ZERO_DIVISOR);
    if (!scalar_is_signed(scalar)) return;
    Label is_safe = build_if(b, build_test(b, IR_EQUAL, right, build_number(b, scalar, integer_of(-1))));
    if (b->reachable) fail_unless(t, expr, is_not_minimum(b, left), OVERFLOWED);
    build_place(b, is_safe);
}

static void test_shift(Translator *t, const Expr *expr, IrOp op, IrReg left, IrReg right) {
    Builder *b = t->b;
    Scalar scalar = build_scalar_of(b, left);
    fail_unless(t, expr, build_within(b, right, integer_of(0), integer_of(scalar_bits(scalar) - 1)), BAD_COUNT);
    if (op == IR_SHIFT_RIGHT || !scalar_is_signed(scalar)) return;
    IrReg pattern = build_convert(b, scalar_integer(scalar_bits(scalar), false), left);
    IrReg shifted = build_convert(b, scalar, build_operation(b, IR_SHIFT_LEFT, 0, pattern, right));
    fail_unless(t, expr, build_test(b, IR_EQUAL, build_operation(b, IR_SHIFT_RIGHT, 0, shifted, right), left),
                OVERFLOWED);
}

static void test_operation(Translator *t, const Expr *expr, IrOp op, IrReg left, IrReg right) {
    if (op == IR_DIVIDE || op == IR_REMAINDER) {
        test_division(t, expr, left, right);
    } else if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) {
        test_shift(t, expr, op, left, right);
    } else {
        IrInstruction overflows = {.op = IR_OVERFLOWS, .detail = op, .a = left, .b = right};
        Label fits = build_if(t->b, build_value(t->b, SCALAR_BOOL, overflows));
        fail_unless(t, expr, build_bool(t->b, false), OVERFLOWED);
        build_place(t->b, fits);
    }
}

IrReg translate_arithmetic(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    IrOp op = OPERATIONS[expr->op].op;
    IrReg left = translate_value(t, expr_child(expr, 0), 0);
    IrReg right = translate_value(t, expr_child(expr, 1), 0);
    if (!b->reachable) return 0;
    if (into) {
        if ((op == IR_DIVIDE || op == IR_REMAINDER) && object_is_decimal(b, type_of_expr(t, expr))) {
            fail_unless(t, expr, build_is_nonzero(b, object_coefficient(b, type_of_expr(t, expr), right)),
                        ZERO_DIVISOR);
        }
        return call_library(t, expr, OPERATIONS[expr->op].in_library, OPERANDS(left, right), into);
    }
    bool needs_check = can_fail(b, op, left, right) && !(expr->flags & EXPR_TRUSTED);
    if (needs_check && expr->handler) test_operation(t, expr, op, left, right);
    return build_operation(b, op, needs_check && !expr->handler ? IR_CHECKED : 0, left, right);
}
