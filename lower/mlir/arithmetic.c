// Arithmetic, tests and conversions.
#include "lower/mlir/dialect.h"
#include "lower/mlir/function.h"
#include "lower/mlir/loop_limits.h"

static bool is_checked(const IrInstruction *instruction) {
    return (instruction->flags & (IR_CHECKED | IR_WRAPPING)) == IR_CHECKED;
}

static MlirValue build_integer(Function *function, IrOp op, Scalar scalar, bool checked, Values operands) {
    Builder *builder = function->builder;
    MlirValue left = operands.items[0];
    MlirValue right = operands.items[1];
    if (!checked) return mlir_binary(builder, dialect_unchecked_name(op, scalar_is_signed(scalar)), left, right);
    Operation operation = {
        .name = dialect_checked_name(op),
        .result = mlirValueGetType(left),
        .operands = {left, right},
        .attributes = {{"signed", mlirBoolAttrGet(builder->context, scalar_is_signed(scalar))}},
    };
    return mlirOperationGetResult(function_build_sec(function, &operation), 0);
}

MlirValue mlir_translate_arithmetic(Function *function, const IrInstruction *instruction) {
    static const char *const FLOAT_NAMES[] = {
        [IR_ADD] = "llvm.fadd",    [IR_SUBTRACT] = "llvm.fsub",  [IR_MULTIPLY] = "llvm.fmul",
        [IR_DIVIDE] = "llvm.fdiv", [IR_REMAINDER] = "llvm.frem",
    };
    IrOp op = instruction->op;
    Scalar scalar = register_scalar(function, instruction->a);
    MlirValue left = register_read(function, instruction->a);
    MlirValue right = register_read(function, instruction->b);
    if (scalar_is_float(scalar)) return mlir_binary(function->builder, FLOAT_NAMES[op], left, right);
    if (function->optimize && op <= IR_MULTIPLY && !(instruction->flags & (IR_CHECKED | IR_WRAPPING))) {
        bool is_signed = scalar_is_signed(scalar);
        return mlir_exact(function->builder, dialect_unchecked_name(op, is_signed), is_signed, left, right);
    }
    int64_t divisor = 0;
    bool cannot_fail = (op == IR_DIVIDE || op == IR_REMAINDER) &&
                       register_is_small_constant(function, instruction->b, &divisor) && divisor > 0;
    return build_integer(function, op, scalar, is_checked(instruction) && !cannot_fail, VALUES(left, right));
}

MlirValue translate_negate(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    Scalar scalar = register_scalar(function, instruction->a);
    MlirValue value = register_read(function, instruction->a);
    if (scalar_is_float(scalar)) return mlir_unary(builder, "llvm.fneg", value, builder->types[scalar]);
    MlirValue zero = mlir_constant(builder, builder->types[scalar], 0);
    return build_integer(function, IR_SUBTRACT, scalar, is_checked(instruction), VALUES(zero, value));
}

MlirValue translate_bitwise(Function *function, const IrInstruction *instruction) {
    static const char *const NAMES[] = {
        [IR_AND] = "llvm.and", [IR_OR] = "llvm.or", [IR_XOR] = "llvm.xor", [IR_NOT] = "llvm.xor"};
    MlirValue left = register_read(function, instruction->a);
    MlirValue right = instruction->op == IR_NOT ? mlir_constant(function->builder, mlirValueGetType(left), -1)
                                                : register_read(function, instruction->b);
    return mlir_binary(function->builder, NAMES[instruction->op], left, right);
}

MlirValue translate_shift(Function *function, const IrInstruction *instruction) {
    Scalar scalar = register_scalar(function, instruction->a);
    MlirValue value = register_read(function, instruction->a);
    int64_t known = 0;
    bool in_range =
        register_is_small_constant(function, instruction->b, &known) && known >= 0 && known < scalar_bits(scalar);
    bool can_overflow = instruction->op == IR_SHIFT_LEFT && scalar_is_signed(scalar);
    bool checked = is_checked(instruction) && (!in_range || can_overflow);

    Scalar count_scalar = checked ? register_scalar(function, instruction->b) : scalar;
    if (checked && scalar_bits(count_scalar) == 8) count_scalar = SCALAR_I32;
    MlirValue count = register_read_as(function, instruction->b, count_scalar);
    return build_integer(function, instruction->op, scalar, checked, VALUES(value, count));
}

MlirValue translate_comparison(Function *function, const IrInstruction *instruction) {
    static const struct {
        Predicate for_unsigned, for_signed, for_float;
    } PREDICATES[] = {
        [IR_EQUAL] = {INTEGER_EQUAL, INTEGER_EQUAL, FLOAT_EQUAL},
        [IR_NOT_EQUAL] = {INTEGER_NOT_EQUAL, INTEGER_NOT_EQUAL, FLOAT_NOT_EQUAL},
        [IR_LESS] = {UNSIGNED_LESS, SIGNED_LESS, FLOAT_LESS},
        [IR_LESS_EQUAL] = {UNSIGNED_LESS_EQUAL, SIGNED_LESS_EQUAL, FLOAT_LESS_EQUAL},
    };
    Scalar scalar = register_scalar(function, instruction->a);
    Predicate predicate = PREDICATES[instruction->op].for_unsigned;
    if (scalar_is_signed(scalar)) predicate = PREDICATES[instruction->op].for_signed;
    if (scalar_is_float(scalar)) predicate = PREDICATES[instruction->op].for_float;
    loop_limits_record(function, instruction);
    MlirValue left = register_read(function, instruction->a);
    return mlir_compare(function->builder, predicate, left, register_read(function, instruction->b));
}

MlirValue translate_overflows(Function *function, const IrInstruction *instruction) {
    MlirValue left = register_read(function, instruction->a);
    MlirValue right = register_read(function, instruction->b);
    bool is_signed = scalar_is_signed(register_scalar(function, instruction->a));
    return dialect_build_overflow(function->builder, instruction->detail, is_signed, VALUES(left, right), NULL);
}

static MlirValue build_i32(Builder *builder, int64_t value) {
    return mlir_constant(builder, builder->types[SCALAR_I32], value);
}

// Between floats and integers that are wider than a word, LLVM would call libgcc. The runtime has a function for each
// direction, on the widest types.
static bool is_wider_than_word(const Builder *builder, Scalar integer) {
    return scalar_bits(integer) > scalar_bits(builder->word);
}

static MlirValue integer_to_float(Builder *builder, MlirValue value, Scalar from, Scalar to) {
    bool is_signed = scalar_is_signed(from);
    if (!is_wider_than_word(builder, from)) {
        return mlir_unary(builder, is_signed ? "llvm.sitofp" : "llvm.uitofp", value, builder->types[to]);
    }
    MlirValue widest = mlir_resize(builder, value, is_signed, builder->types[SCALAR_I256]);
    MlirValue sign = build_i32(builder, is_signed);
    MlirValue width = build_i32(builder, scalar_bits(to));
    MlirValue result =
        mlir_call(builder, TEXT("__sec_integer_to_float"), builder->types[SCALAR_F64], VALUES(widest, sign, width));
    return translate_conversion(builder, result, SCALAR_F64, to);
}

static MlirValue float_to_integer(Builder *builder, MlirValue value, Scalar from, Scalar to) {
    bool is_signed = scalar_is_signed(to);
    if (!is_wider_than_word(builder, to)) {
        Text name = is_signed ? TEXT("llvm.fptosi.sat") : TEXT("llvm.fptoui.sat");
        return mlir_intrinsic_call(builder, name, builder->types[to], VALUES(value));
    }
    MlirValue widest = translate_conversion(builder, value, from, SCALAR_F64);
    MlirValue sign = build_i32(builder, is_signed);
    MlirValue width = build_i32(builder, scalar_bits(to));
    MlirValue result =
        mlir_call(builder, TEXT("__sec_float_to_integer"), builder->types[SCALAR_I256], VALUES(widest, sign, width));
    return mlir_resize(builder, result, is_signed, builder->types[to]);
}

MlirValue translate_conversion(Builder *builder, MlirValue value, Scalar from, Scalar to) {
    MlirType type = builder->types[to];
    if (from == to) return value;
    if (from == SCALAR_POINTER) return mlir_unary(builder, "llvm.ptrtoint", value, type);
    if (to == SCALAR_POINTER) {
        return mlir_unary(builder, "llvm.inttoptr", translate_conversion(builder, value, from, builder->word), type);
    }
    if (scalar_is_float(from) && scalar_is_float(to)) {
        return mlir_unary(builder, to == SCALAR_F64 ? "llvm.fpext" : "llvm.fptrunc", value, type);
    }
    if (scalar_is_float(from)) return float_to_integer(builder, value, from, to);
    if (scalar_is_float(to)) return integer_to_float(builder, value, from, to);
    return mlir_resize(builder, value, scalar_is_signed(from), type);
}
