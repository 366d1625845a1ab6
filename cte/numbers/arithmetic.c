#include "cte/numbers/arithmetic.h"

#include "core/base/invariant.h"

#include <math.h>

static double real_of(const Operand *operand) {
    return operand->scalar == SCALAR_F32 ? f32_of(operand->bits.cells[0]) : f64_of(operand->bits.cells[0]);
}

static Cell cell_of_real(double real, Scalar scalar) {
    return scalar == SCALAR_F32 ? cell_of_f32((float)real) : cell_of_f64(real);
}

// A double has over twice the precision of an f32, so rounding these results twice is the same as rounding once.
static Cell apply_to_floats(IrOp op, const Operand *left, const Operand *right) {
    Scalar scalar = left->scalar;
    if (op == IR_NEGATE) return left->bits.cells[0] ^ cell_of_real(-0.0, scalar);
    double x = real_of(left);
    double y = real_of(right);
    switch (op) {
    case IR_ADD: return cell_of_real(x + y, scalar);
    case IR_SUBTRACT: return cell_of_real(x - y, scalar);
    case IR_MULTIPLY: return cell_of_real(x * y, scalar);
    case IR_DIVIDE: return cell_of_real(x / y, scalar);
    case IR_REMAINDER: return cell_of_real(fmod(x, y), scalar);
    case IR_EQUAL: return x == y;
    case IR_NOT_EQUAL: return x != y;
    case IR_LESS: return x < y;
    case IR_LESS_EQUAL: return x <= y;
    default: INVARIANT_FAIL("not an operation on floats");
    }
}

static Exact combine(IrOp op, const Exact *x, const Exact *y) {
    if (op == IR_ADD) return exact_add(x, y);
    return op == IR_SUBTRACT ? exact_subtract(x, y) : exact_multiply(x, y);
}

static Exact combine_bits(IrOp op, Exact x, const Exact *y, Scalar scalar) {
    for (size_t i = 0; i < MOST_CELLS; i++) {
        if (op == IR_AND)
            x.limbs[i] &= y->limbs[i];
        else if (op == IR_OR)
            x.limbs[i] |= y->limbs[i];
        else if (op == IR_XOR)
            x.limbs[i] ^= y->limbs[i];
        else
            x.limbs[i] ^= scalar == SCALAR_BOOL ? 1 : UINT64_MAX;
    }
    return x;
}

static PanicReason overflow_of(const Exact *value, Scalar scalar) {
    return exact_fits(value, scalar) ? PANIC_NONE : PANIC_ARITHMETIC_OVERFLOW;
}

static PanicReason divide(IrOp op, const Exact *x, const Exact *y, Scalar scalar, Exact *result) {
    if (exact_is_zero(y)) return PANIC_DIVISION_BY_ZERO;
    Exact remainder;
    Exact quotient = exact_divide(x, y, &remainder);
    *result = op == IR_DIVIDE ? quotient : remainder;
    return overflow_of(&quotient, scalar);
}

static PanicReason shift(IrOp op, const Exact *x, const Exact *y, Scalar scalar, Exact *result) {
    if (!exact_fits(y, SCALAR_U64) || y->limbs[0] >= scalar_bits(scalar)) return PANIC_INVALID_SHIFT;
    unsigned count = (unsigned)y->limbs[0];
    *result = op == IR_SHIFT_LEFT ? exact_shift_left(x, count) : exact_shift_right(x, count);
    return scalar_is_signed(scalar) ? overflow_of(result, scalar) : PANIC_NONE;
}

static bool test(const IrInstruction *instruction, const Exact *x, const Exact *y, Scalar scalar) {
    if (instruction->op == IR_OVERFLOWS) {
        Exact result = combine(instruction->detail, x, y);
        return !exact_fits(&result, scalar);
    }
    int order = exact_compare(x, y);
    if (instruction->op == IR_EQUAL) return order == 0;
    if (instruction->op == IR_NOT_EQUAL) return order != 0;
    return instruction->op == IR_LESS ? order < 0 : order <= 0;
}

static PanicReason apply_to_integers(const IrInstruction *instruction, const Exact *x, const Exact *y, Scalar scalar,
                                     Exact *result) {
    IrOp op = instruction->op;
    switch (op) {
    case IR_ADD ... IR_MULTIPLY:
        *result = combine(op, x, y);
        return instruction->flags & IR_WRAPPING ? PANIC_NONE : overflow_of(result, scalar);
    case IR_DIVIDE:
    case IR_REMAINDER: return divide(op, x, y, scalar, result);
    case IR_NEGATE: *result = exact_negate(x); return overflow_of(result, scalar);
    case IR_AND ... IR_NOT: *result = combine_bits(op, *x, y, scalar); return PANIC_NONE;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT: return shift(op, x, y, scalar, result);
    case IR_EQUAL ... IR_OVERFLOWS: result->limbs[0] = test(instruction, x, y, scalar); return PANIC_NONE;
    default: INVARIANT_FAIL("not an operation on integers");
    }
}

PanicReason arithmetic_apply(const IrInstruction *instruction, const Operand *left, const Operand *right,
                             Bits *result) {
    if (scalar_is_float(left->scalar)) {
        *result = (Bits){{apply_to_floats(instruction->op, left, right)}};
        return PANIC_NONE;
    }
    Exact x = exact_of(left->bits, left->scalar);
    Exact y = exact_of(right->bits, right->scalar);
    Exact value = {0};
    PanicReason reason = apply_to_integers(instruction, &x, &y, left->scalar, &value);
    *result = exact_wrap(&value, left->scalar);
    return reason;
}

Bits arithmetic_convert(const Operand *operand, Scalar to) {
    bool is_real = scalar_is_float(operand->scalar);
    if (is_real && scalar_is_float(to)) return (Bits){{cell_of_real(real_of(operand), to)}};
    Exact value = is_real ? exact_from_real(real_of(operand), to) : exact_of(operand->bits, operand->scalar);
    return scalar_is_float(to) ? (Bits){{cell_of_real(exact_to_real(&value, to), to)}} : exact_wrap(&value, to);
}
