// `T(value)`, `T(value, mode)` and `bit[N](value)`.
#include "queries/declarations/declarations.h"
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"
#include "queries/types/dependent.h"
#include "queries/values/values.h"

static bool is_character(TypeId type) {
    return type.hash == TYPE_CHAR || type.hash == TYPE_RUNE;
}

static bool converts_as_number(Db *db, TypeId source, TypeId target) {
    NumberClass from = type_number_class(db, source);
    NumberClass to = type_number_class(db, target);
    if (is_character(source)) return is_character(target) || number_is_integer(to);
    if (is_character(target)) return number_is_integer(from);
    return type_has_arithmetic(db, source) && (type_has_arithmetic(db, target) || target.hash == TYPE_BOOL);
}

static bool scalar_holds(Scalar outer, Scalar inner) {
    return integer_fits(integer_min(inner), outer) && integer_fits(integer_max(inner), outer);
}

// Whether `source` is the type of a `bit[N]` that fits `target` in every instance.
static bool holds_any_width(Db *db, TypeId target, TypeId source) {
    Scalar scalar = type_scalar(db, target);
    return type_kind(db, source) == TYPE_DEFERRED && scalar_is_integer(scalar) && target.hash != TYPE_RUNE &&
           integer_fits(integer_mask(type_of(db, source)->index), scalar);
}

static bool member_fits(Checker *checker, TypeId type, size_t member, Scalar target) {
    InstanceId instance = enum_value(checker->db, type, member);
    if (instance.hash && instance_is_generic(checker->db, instance)) return false;
    Integer value;
    if (instance.hash && value_integer(checker->db, instance, &value)) return integer_fits(value, target);
    checker->failed = true;
    return true;
}

// The member that a constant, or an immutable local that holds one, is known to be; -1 if there is none.
static int known_member(const Checker *checker, const Draft *value) {
    if (value->kind == EXPR_COPY && value->children[0]->kind == EXPR_LOCAL) {
        return (int)map_get(&checker->known_members, value->children[0]->index) - 1;
    }
    return value->kind == EXPR_ENUM_MEMBER ? (int)value->index : -1;
}

static bool static_fits(Checker *checker, const Draft *value, Scalar target) {
    if (value->kind != EXPR_COPY || value->children[0]->kind != EXPR_STATIC) return false;
    InstanceId instance = value->children[0]->instance;
    Integer number;
    return static_is_constant(checker->db, instance) && !instance_is_generic(checker->db, instance) &&
           value_integer(checker->db, instance, &number) && integer_fits(number, target);
}

// The type of this conversion depends on whether it can fail, so it is the one place where typing asks for values.
static bool enum_fits(Checker *checker, const Draft *value, TypeId target_type) {
    Db *db = checker->db;
    Scalar target = type_scalar(db, target_type);
    unsigned bits = type_bit_width(db, value->type);
    if (target == SCALAR_NONE) return false;
    if (bits ? integer_fits(integer_mask(bits), target) : scalar_holds(target, type_scalar(db, value->type)))
        return true;
    int member = known_member(checker, value);
    if (member >= 0) return member_fits(checker, value->type, (size_t)member, target);
    bool all_fit = !bits && !(shape_of(db, value->type)->flags & SHAPE_FOREIGN);
    for (size_t i = 0; all_fit && i < type_part_count(db, value->type); i++)
        all_fit = member_fits(checker, value->type, i, target);
    return all_fit || static_fits(checker, value, target);
}

static Draft *from_enum(Checker *checker, const Node *node, Draft *value, TypeId target) {
    Db *db = checker->db;
    TypeId backing = type_base(db, value->type);
    if (is_core(checker, backing, CORE_STRING))
        return SAME(backing, target) ? draft_retype(checker, node, value, target) : NULL;
    if (!number_is_integer(type_number_class(db, target))) return backing.hash ? NULL : check_failed(checker, node);
    Draft *converted = DRAFT(checker, EXPR_CONVERT, node, target, draft_retype(checker, node, value, backing), NULL);
    if (enum_fits(checker, value, target)) return with_flags(converted, EXPR_TRUSTED);
    Attempt *outer = checker->attempt;
    Attempt attempt = {0};
    checker->attempt = &attempt;
    may_fail(checker, converted, CORE_CONVERSION_ERROR);
    checker->attempt = outer;
    return attempt_as_result(checker, &attempt, converted,
                             type_core(db, CORE_RESULT, TYPES(target, attempt.failures.items[0].error)));
}

static Draft *to_enum(Checker *checker, const Node *node, Draft *value, TypeId target) {
    Db *db = checker->db;
    TypeId backing = type_base(db, target);
    if (!backing.hash) return check_failed(checker, node);
    bool is_related = is_core(checker, backing, CORE_STRING) ? SAME(value->type, backing)
                                                             : number_is_integer(type_number_class(db, value->type));
    return is_related ? may_fail(checker, DRAFT(checker, EXPR_TO_ENUM, node, target, value), CORE_ENUM_VALUE_ERROR)
                      : NULL;
}

static Draft *from_pointer(Checker *checker, const Node *node, Draft *value, TypeId target) {
    if (type_kind(checker->db, target) != TYPE_POINTER && !SAME(target, UINT)) return NULL;
    require_unsafe(checker, node, "converting a raw pointer");
    if (!SAME(target, UINT)) return draft_retype(checker, node, value, target);
    return call_instance(checker, node, instance_of_core(checker->db, "_Cast", TYPES(UINT, value->type)),
                         DRAFTS(value));
}

// Rounds once, straight to the scale that `named` fixes. NULL if it fixes none.
static Draft *round_to_scale(Checker *checker, const Node *node, Draft *value, Draft *mode, TypeId named) {
    Db *db = checker->db;
    if (!named_fixes_scale(db, named)) return NULL;
    NumberClass source = type_number_class(db, value->type);
    const char *name = source == NUMBER_DECIMAL ? "_DecimalToScale"
                       : source == NUMBER_FLOAT ? "_FloatToScale"
                       : source == NUMBER_NONE  ? "_LongDoubleToScale"
                                                : "_IntegerToScale";
    Draft *digits = draft_fixed_scale(checker, node, named);
    InstanceId rounder = instance_of_core(db, name, TYPES(type_underlying(db, named), value->type));
    Draft *rounded = call_instance(checker, node, rounder, DRAFTS(value, digits, mode));
    return unwrap_or_panic(checker, rounded, PANIC_CONTRACT_FAILURE, "");
}

// Between types that are not named. NULL if they are unrelated.
static Draft *convert(Checker *checker, const Node *node, Draft *value, TypeId target, TypeId named) {
    Db *db = checker->db;
    bool has_mode = node_count(node) == 3;
    if (converts_as_number(db, value->type, target) && (has_mode || !SAME(value->type, target))) {
        Draft *mode =
            has_mode ? check_value(checker, node_child(node, 2), type_core(db, CORE_ROUNDING_MODE, NO_TYPES)) : NULL;
        Draft *rounded = mode ? round_to_scale(checker, node, value, mode, named) : NULL;
        if (rounded) return rounded;
        if (holds_any_width(db, target, value->type))
            return with_flags(DRAFT(checker, EXPR_CONVERT, node, target, value, mode), EXPR_TRUSTED);
        Draft *converted =
            may_fail(checker, DRAFT(checker, EXPR_CONVERT, node, target, value, mode), CORE_CONVERSION_ERROR);
        return with_flags(converted, !converted->handler && type_has_contracts(db, named) ? EXPR_PANICS : 0);
    }
    if (has_mode)
        return check_error(checker, node_child(node, 2), DIAG_INVALID_CONVERSION,
                           "only a conversion between numbers takes a rounding mode");
    if (SAME(value->type, target)) return value;
    if (type_kind(db, value->type) == TYPE_REGISTER || type_kind(db, target) == TYPE_REGISTER) {
        return convert_register(checker, node, value, target);
    }
    if (type_kind(db, value->type) == TYPE_ENUM) return from_enum(checker, node, value, target);
    if (type_kind(db, target) == TYPE_ENUM) return to_enum(checker, node, value, target);
    if (type_kind(db, value->type) == TYPE_POINTER) return from_pointer(checker, node, value, target);
    if (SAME(named, target) && is_core(checker, target, CORE_STRING) && type_has_arithmetic(db, value->type)) {
        return call_method(checker, node, as_place(checker, value), "ToString");
    }
    return NULL;
}

// The type that a literal operand takes: the target where that is allowed, else one wide enough to show its value.
static TypeId operand_hint(Checker *checker, const Node *node, TypeId underlying) {
    const Node *operand = node_child(node, 1);
    if (!literal_class(checker, operand) || node_count(node) == 3)
        return operand->kind == NODE_ARRAY ? underlying : NO_HINT;
    return type_representation(checker->db, underlying);
}

Draft *check_conversion(Checker *checker, const Node *node, TypeId target) {
    Db *db = checker->db;
    if (node_count(node) != 2 && node_count(node) != 3) {
        Draft *failed = check_error(checker, node, DIAG_ARGUMENT_COUNT, "a conversion to `%s` takes one value",
                                    show(checker, target));
        if (type_kind(db, target) == TYPE_STRUCT)
            report_help(db, "to run an `init`, write `new %s(...)`", show(checker, target));
        return failed;
    }
    if (checker->attempt) checker->attempt->is_fallible = true;
    TypeId underlying = type_underlying(db, target);
    Draft *value =
        as_value(checker, check_operand(checker, node_child(node, 1), operand_hint(checker, node, underlying)));
    if (draft_failed(value) || !underlying.hash) return check_failed(checker, node);
    if (SAME(value->type, target) && node_count(node) == 2) return value;
    UnitId from = type_unit(db, value->type);
    UnitId to = type_unit(db, target);
    bool only_rounds = node_count(node) == 3 && type_kind(db, target) == TYPE_NAMED && (!from.hash || SAME(from, to));
    bool has_unit = (from.hash || to.hash) && !only_rounds;
    Draft *converted = has_unit ? convert_quantity(checker, node, value, target) : NULL;
    if (converted) return converted;
    if (!has_unit || !type_number_class(db, target))
        converted = convert(checker, node, as_underlying(checker, value), underlying, target);
    if (!converted) {
        Draft *failed = check_error(checker, node, DIAG_INVALID_CONVERSION, "`%s` does not convert to `%s`",
                                    show(checker, value->type), show(checker, target));
        if (type_kind(db, value->type) == TYPE_REFERENCE)
            report_help(db, "a reference is never read implicitly: write `*` before it");
        return failed;
    }
    if (checker->attempt && is_carrier(checker, converted->type) && !SAME(converted->type, underlying))
        converted = unwrap(checker, converted);
    if (!SAME(c_signature_of_pointer(db, target), c_signature_of_pointer(db, value->type)) &&
        SAME(converted->type, type_underlying(db, value->type)))
        require_unsafe(checker, node, "converting a C function pointer");
    if (SAME(target, underlying)) return converted;
    if (!SAME(converted->type, underlying) && !draft_failed(converted)) {
        return check_error(checker, node, DIAG_TRY_REQUIRED, "this conversion may fail, so it needs `try`");
    }
    Draft *result = constrain(checker, converted, target);
    result->at = node;
    return result;
}

Draft *check_truncation(Checker *checker, const Node *node) {
    Db *db = checker->db;
    if (node_count(node) != 2) return check_error(checker, node, DIAG_ARGUMENT_COUNT, "`bit[N]` takes one value");
    InstanceId generic = {0};
    unsigned bits = check_width(checker, node_child(node_child(node, 0), 0), &generic);
    Draft *value = as_value(checker, check_operand(checker, node_child(node, 1), NO_HINT));
    if (!bits || draft_failed(value)) return check_failed(checker, node);
    if (is_core(checker, value->type, CORE_QUANTITY)) value = as_underlying(checker, value);
    TypeKind kind = type_kind(db, value->type);
    bool is_library_integer = kind == TYPE_PARAMETER && number_is_integer(type_number_class(db, value->type));
    if (kind == TYPE_DEFERRED) {
        TypeId widest = type_integer(scalar_integer(type_of(db, value->type)->index, false));
        value = with_flags(DRAFT(checker, EXPR_CONVERT, node, widest, value, NULL), EXPR_TRUSTED);
    } else if (!is_library_integer && (kind < TYPE_INT8 || kind > TYPE_CHAR)) {
        return check_error(checker, node, DIAG_INVALID_CONVERSION,
                           "`bit[N]` takes a built-in integer or a `char`, not `%s`", show(checker, value->type));
    }
    if (generic.hash) {
        if (!is_library_integer) bits = scalar_bits(type_scalar(db, value->type));
        return DRAFT(checker, EXPR_TRUNCATE, node, type_of_width(db, generic, bits), value);
    }
    if (!is_library_integer && bits > scalar_bits(type_scalar(db, value->type))) {
        return check_error(checker, node, DIAG_INVALID_WIDTH, "`%s` has only %u bits on this target, not %u",
                           show(checker, value->type), scalar_bits(type_scalar(db, value->type)), bits);
    }
    return with_index(DRAFT(checker, EXPR_TRUNCATE, node, type_integer(scalar_integer(bits, false)), value), bits);
}
