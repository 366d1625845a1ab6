// Conversions: between integers in line, and through the library where floats or decimals must stay exact.
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"
#include "queries/ir/tree/translator.h"
#include "queries/types/dependent.h"

enum { CONVERSION_OUT_OF_RANGE, CONVERSION_INVALID_SCALAR };
enum { ENUM_UNDECLARED_VALUE, ENUM_OUT_OF_RANGE };
enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, LAST_SCALAR = 0x10FFFF };

// A user's conversion with no handler has been proven, unless it is marked to panic. Nothing proves the library's.
static bool is_checked(const Translator *t, const Expr *expr) {
    return !(expr->flags & EXPR_TRUSTED) && (expr->handler || expr->flags & EXPR_PANICS || t->in_library);
}

static IrReg convert_integer(Translator *t, const Expr *expr, IrReg value) {
    Builder *b = t->b;
    Scalar scalar = object_scalar(b, type_of_expr(t, expr));
    Failure failure = {CORE_CONVERSION_ERROR, CONVERSION_OUT_OF_RANGE, PANIC_CONTRACT_FAILURE};
    if (is_checked(t, expr) && type_of_expr(t, expr).hash == TYPE_RUNE) {
        failure.variant = CONVERSION_INVALID_SCALAR;
        fail_unless(t, expr, build_within(b, value, integer_of(0), integer_of(LAST_SCALAR)), failure);
        IrReg is_surrogate = build_within(b, value, integer_of(FIRST_SURROGATE), integer_of(LAST_SURROGATE));
        fail_unless(t, expr, build_is_zero(b, is_surrogate), failure);
    } else if (is_checked(t, expr)) {
        IrReg fits = expr->index ? build_within(b, value, integer_of(0), integer_mask(expr->index))
                                 : build_fits(b, value, scalar);
        fail_unless(t, expr, fits, failure);
    }
    return build_convert(b, scalar, value);
}

static const char *family(Builder *b, TypeId type) {
    if (!object_scalar(b, type)) return object_is_decimal(b, type) ? "Decimal" : "LongDouble";
    return scalar_is_float(object_scalar(b, type)) ? "Float" : "Integer";
}

// Whether the machine's own conversion gives the exact value.
static bool is_exact(const Translator *t, const Expr *expr, Scalar from, Scalar to, bool rounds) {
    if (!from || !scalar_is_float(to)) return false;
    if (scalar_is_float(from)) return from <= to;
    return scalar_bits(from) < scalar_bits(to) || (!rounds && !is_checked(t, expr));
}

static IrReg optional_mode(Translator *t, IrReg mode) {
    Builder *b = t->b;
    TypeId type = type_core(t->db, CORE_OPTION, TYPES(type_core(t->db, CORE_ROUNDING_MODE, NO_TYPES)));
    IrReg option = object_variant(b, type, mode ? VARIANT_SOME : VARIANT_NONE, 0);
    if (mode) build_store(b, object_payload(b, type, option, VARIANT_SOME), mode);
    return option;
}

IrReg translate_convert(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    TypeId from = type_underlying(t->db, type_of_expr(t, expr_child(expr, 0)));
    TypeId to = type_underlying(t->db, type_of_expr(t, expr));
    IrReg value = translate_value(t, expr_child(expr, 0), 0);
    IrReg mode = expr->count > 1 ? translate_value(t, expr_child(expr, 1), 0) : 0;
    Scalar source = object_scalar(b, from);
    Scalar target = object_scalar(b, to);
    if (!b->reachable || (SAME(from, to) && !expr->index)) return into ? object_read(b, to, value, into) : value;
    if (target == SCALAR_BOOL && object_is(b, from, CORE_C_LONG_DOUBLE))
        return object_call_core(b, "_LongDoubleToBool", NO_TYPES, 0, OPERANDS(value)).value;
    if (target == SCALAR_BOOL) return build_is_nonzero(b, source ? value : object_coefficient(b, from, value));
    if (scalar_is_integer(source) && scalar_is_integer(target)) return convert_integer(t, expr, value);
    if (is_exact(t, expr, source, target, mode)) return build_convert(b, target, value);
    if (scalar_is_integer(source) && object_is_decimal(b, to) && scalar_bits(source) < 64 + scalar_is_signed(source)) {
        return object_decimal(b, to, value, build_constant(b, SCALAR_I32, 0), into);
    }
    const char *name = db_format(t->db, "_%sTo%s", family(b, from), family(b, to));
    Returned result = object_call_core(b, name, TYPES(to, from), 0, OPERANDS(value, optional_mode(t, mode)));
    return fail_or_unwrap(t, expr, result, PANIC_CONTRACT_FAILURE, into);
}

IrReg translate_truncate(Translator *t, const Expr *expr) {
    Builder *b = t->b;
    Scalar scalar = object_scalar(b, type_of_expr(t, expr));
    IrReg value = build_convert(b, scalar, translate_value(t, expr_child(expr, 0), 0));
    if (!b->reachable) return 0;
    uint32_t width =
        expr->index ? expr->index : (uint32_t)*truncation_width(t->db, width_key(t->db, expr->type, t->arguments));
    if (width != 1 && (width != scalar_bits(scalar) || width > 128)) {
        IrReg mask = build_number(b, scalar, integer_mask(width));
        return build_value(b, scalar, (IrInstruction){.op = IR_AND, .detail = (uint16_t)width, .a = value, .b = mask});
    }
    if (width != 1) return value;
    return build_operation(b, IR_AND, 0, value, build_number(b, scalar, integer_mask(width)));
}

IrReg translate_retype(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    const Expr *operand = expr_child(expr, 0);
    IrReg value = translate_value(t, operand, into);
    TypeId to = type_of_expr(t, expr);
    if (!object_scalar(b, to) || !b->reachable) return value;
    TypeId from = type_underlying(t->db, type_of_expr(t, operand));
    if (!t->in_library && type_kind(t->db, from) == TYPE_POINTER && !SAME(from, type_underlying(t->db, to))) {
        build_forbid(b, "the conversion of a raw pointer");
    }
    return build_convert(b, object_scalar(b, to), value);
}

static void require_enum_value(Translator *t, const Expr *expr, IrReg holds, uint32_t variant) {
    fail_unless(t, expr, holds, (Failure){CORE_ENUM_VALUE_ERROR, variant, PANIC_CONTRACT_FAILURE});
}

IrReg translate_to_enum(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    TypeId type = type_underlying(t->db, type_of_expr(t, expr));
    Scalar scalar = object_scalar(b, type);
    IrReg value = translate_operand(t, expr_child(expr, 0));
    if (!b->reachable) return 0;
    unsigned bits = type_bit_width(t->db, type);
    if (scalar && is_checked(t, expr)) {
        IrReg fits = bits ? build_within(b, value, integer_of(0), integer_mask(bits)) : build_fits(b, value, scalar);
        require_enum_value(t, expr, fits, ENUM_OUT_OF_RANGE);
    }
    if (scalar) value = build_convert(b, scalar, value);
    bool is_open = bits || shape_of(t->db, type)->flags & SHAPE_FOREIGN;
    if (!is_open && is_checked(t, expr)) {
        Operands address = OPERANDS(object_address(b, type, value));
        IrReg is_member = generated_call(b, GENERATED_IS_MEMBER, type, PRIMITIVE(TYPE_BOOL), 0, address);
        require_enum_value(t, expr, is_member, ENUM_UNDECLARED_VALUE);
    }
    return scalar ? value : object_copy(b, type_representation(t->db, type), value, into);
}

IrReg translate_constrain(Translator *t, const Expr *expr, IrReg into) {
    Db *db = t->db;
    TypeId type = type_of_expr(t, expr);
    if (!type_has_contracts(db, type)) return translate_value(t, expr_child(expr, 0), into);
    IrReg value = translate_value(t, expr_child(expr, 0), 0);
    TypeList sides = TYPES(type_base(db, type), type_core(db, CORE_CONVERSION_ERROR, NO_TYPES));
    Returned result = {.type = type_core(db, CORE_RESULT, sides)};
    result.value = object_call(t->b, type_contract_test(db, type), result.type, 0, OPERANDS(value));
    return fail_or_unwrap(t, expr, result, PANIC_CONTRACT_FAILURE, into);
}

IrReg translate_widen(Translator *t, const Expr *expr, IrReg into) {
    const Expr *operand = expr_child(expr, 0);
    IrReg value = translate_value(t, operand, 0);
    return t->b->reachable ? error_widen(t->b, type_of_expr(t, operand), value, into) : 0;
}

IrReg translate_view(Translator *t, const Expr *expr, IrReg into) {
    const Expr *operand = expr_child(expr, 0);
    TypeId reference = type_of_expr(t, operand);
    if (!object_scalar(t->b, reference)) return translate_value(t, operand, into);
    IrReg address = translate_value(t, operand, 0);
    return view_make(t->b, type_of_expr(t, expr), type_argument(t->db, reference, 0), address, into);
}
