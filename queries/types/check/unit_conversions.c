// Conversions that are asked for: `T<U>(x)`, `<U>(x)`, `<U>(x, factor)` and `duration(x)`.
#include "queries/types/check/checker.h"

Ratio apply_transform(Transform transform, Ratio value) {
    return ratio_add(ratio_multiply(value, transform.factor), transform.offset);
}

bool quantity_literal_value(Checker *checker, const Draft *operand, Ratio *value) {
    if (!is_quantity_literal(operand->at) || !is_core(checker, operand->type, CORE_QUANTITY)) return false;
    bool is_signed = operand->at->kind == NODE_UNARY;
    *value = literal_ratio(checker, node_child(is_signed ? node_child(operand->at, 0) : operand->at, 0));
    if (is_signed && operand->at->op == OP_NEGATE) *value = ratio_negate(*value);
    return (operand->kind == EXPR_RETYPE || operand->kind == EXPR_UNARY) && ratio_is_valid(*value);
}

Draft *exact_quantity(Checker *checker, const Node *at, Ratio value, TypeId target) {
    Db *db = checker->db;
    TypeId carrier = type_underlying(db, target);
    Scalar scalar = type_scalar(db, carrier);
    Draft *constant = NULL;
    Integer coefficient;
    int64_t scale = 0;
    double number = 0;
    if (!ratio_is_valid(value)) return NULL;
    if (scalar_is_integer(scalar)) {
        if (ratio_is_whole(value) && integer_fits(value.numerator, scalar))
            constant = draft_integer(checker, at, carrier, value.numerator);
    } else if (scalar_is_float(scalar)) {
        if (ratio_to_float(value, scalar == SCALAR_F32 ? 24 : 53, &number) &&
            (scalar == SCALAR_F64 || (double)(float)number == number)) {
            constant = draft_float(checker, at, carrier, number);
        }
    } else if (ratio_to_decimal(value, is_core(checker, carrier, CORE_DECIMAL) ? SCALAR_I64 : SCALAR_I128, &coefficient,
                                &scale)) {
        constant = decimal_constant(checker, at, carrier, coefficient, scale);
    }
    return constant ? draft_retype(checker, at, constant, target) : NULL;
}

static Draft *wide(Checker *checker, const Node *at, Integer value) {
    return draft_integer(checker, at, PRIMITIVE(TYPE_INT256), value);
}

// Left as plain arithmetic, so that the proofs see what range the result has.
static Draft *scale_integer(Checker *checker, const Node *at, Draft *value, Transform transform, TypeId carrier) {
    TypeId int256 = PRIMITIVE(TYPE_INT256);
    Draft *widened = with_flags(DRAFT(checker, EXPR_CONVERT, at, int256, value, NULL), EXPR_TRUSTED);
    Draft *scaled =
        with_op(DRAFT(checker, EXPR_ARITHMETIC, at, int256, widened, wide(checker, at, transform.factor.numerator)),
                OP_MULTIPLY);
    Draft *moved = with_op(DRAFT(checker, EXPR_ARITHMETIC, at, int256, with_flags(scaled, EXPR_TRUSTED),
                                 wide(checker, at, transform.offset.numerator)),
                           OP_ADD);
    return may_fail(checker, DRAFT(checker, EXPR_CONVERT, at, carrier, with_flags(moved, EXPR_TRUSTED), NULL),
                    CORE_CONVERSION_ERROR);
}

static Draft *optional_mode(Checker *checker, const Node *at, Draft *mode) {
    TypeId type = type_core(checker->db, CORE_OPTION, TYPES(type_core(checker->db, CORE_ROUNDING_MODE, NO_TYPES)));
    return draft_variant(checker, at, type, mode ? VARIANT_SOME : VARIANT_NONE, mode);
}

static Draft *require_try(Checker *checker, const Node *at, Draft *result, bool cannot_fail) {
    if (checker->attempt || cannot_fail) return unwrap_or_panic(checker, result, PANIC_CONTRACT_FAILURE, "");
    Draft *failed =
        check_error(checker, at, DIAG_TRY_REQUIRED, "this conversion between units may lose precision or overflow");
    report_help(checker->db, "write `try` before it; a `RoundingMode` as its second argument allows rounding");
    return failed;
}

static InstanceId family_function(Db *db, const char *prefix, TypeId type) {
    NumberClass class = type_number_class(db, type);
    const char *family = class == NUMBER_FLOAT ? "Float" : class == NUMBER_DECIMAL ? "Decimal" : "Integer";
    return instance_of_core(db, db_format(db, "%s%s", prefix, family), TYPES(type));
}

// From a plain number to the plain `carrier`, rounding once at most.
static Draft *transform_number(Checker *checker, const Node *at, Draft *value, Transform transform, TypeId carrier,
                               Draft *mode) {
    enum { SMALL_BITS = 120 };
    Db *db = checker->db;
    if (ratio_equals(transform.factor, 1) && ratio_equals(transform.offset, 0)) {
        return SAME(value->type, carrier)
                   ? value
                   : may_fail(checker, DRAFT(checker, EXPR_CONVERT, at, carrier, value, mode), CORE_CONVERSION_ERROR);
    }
    Draft *lossless = transform_losslessly(checker, value, transform, carrier);
    if (lossless) return lossless;
    Scalar source = type_scalar(db, value->type);
    if (scalar_is_integer(source) && scalar_bits(source) <= 128 && scalar_is_integer(type_scalar(db, carrier)) &&
        ratio_is_whole(transform.factor) && ratio_is_whole(transform.offset) &&
        integer_magnitude_bits(transform.factor.numerator) < SMALL_BITS &&
        integer_magnitude_bits(transform.offset.numerator) < SMALL_BITS) {
        return scale_integer(checker, at, value, transform, carrier);
    }
    Ratio below = ratio_multiply(ratio_of(transform.factor.denominator), ratio_of(transform.offset.denominator));
    // The library applies the factor's power of ten last, which is right only where nothing is added.
    int32_t tens = ratio_equals(transform.offset, 0) ? (int32_t)transform.factor.tens : 0;
    Ratio factor = transform.factor;
    factor.tens -= tens;
    Ratio above = ratio_multiply(factor, below);
    Ratio added = ratio_multiply(transform.offset, below);
    if (!ratio_is_whole(above) || !ratio_is_whole(added) || !ratio_is_whole(below))
        return check_gap(checker, at, "a ratio between units of more than 76 significant digits");
    Draft *fields[] = {
        wide(checker, at, above.numerator), wide(checker, at, added.numerator), wide(checker, at, below.numerator),
        draft_integer(checker, at, PRIMITIVE(TYPE_INT32), integer_of(tens)), optional_mode(checker, at, mode)};
    Draft *description = draft_record(checker, at, type_declared(db, core_item(db, "_UnitTransform"), NO_TYPES),
                                      COUNT_OF(fields), fields);
    Draft *exact = call_instance(checker, at, family_function(db, "_Exact", value->type), DRAFTS(value));
    Draft *result =
        call_instance(checker, at, family_function(db, "_TransformTo", carrier), DRAFTS(exact, description));
    bool stays_in_range = SAME(value->type, carrier) && ratio_shrinks(transform.factor) &&
                          !transform.factor.numerator.negative && ratio_equals(transform.offset, 0);
    return require_try(checker, at, result, mode && stays_in_range);
}

static Draft *approximate(Checker *checker, const Node *at, Ratio value) {
    double number = 0;
    ratio_to_float(value, 0, &number);
    return draft_float(checker, at, PRIMITIVE(TYPE_FLOAT64), number);
}

// A logarithm is never exact, so these go through float64. The library takes each unit as {scale, base, factor}.
static Draft *transform_logarithmic(Checker *checker, const Node *at, Draft *value, const UnitFacts *units[2],
                                    TypeId carrier, Draft *mode) {
    Db *db = checker->db;
    TypeId float64 = PRIMITIVE(TYPE_FLOAT64);
    Draft *nearest = draft_leaf(checker, EXPR_ENUM_MEMBER, at, type_core(db, CORE_ROUNDING_MODE, NO_TYPES));
    Drafts values = {0};
    PUSH(db, &values, with_flags(DRAFT(checker, EXPR_CONVERT, at, float64, value, nearest), EXPR_PANICS));
    for (size_t i = 0; i < 2; i++) {
        bool is_logarithmic = units[i]->transform == TRANSFORM_LOGARITHMIC;
        Ratio reference = ratio_multiply(units[i]->reference, unit_facts(db, units[i]->reference_unit)->scale);
        PUSH(db, &values, approximate(checker, at, is_logarithmic ? reference : units[i]->scale));
        PUSH(db, &values, approximate(checker, at, is_logarithmic ? units[i]->log_base : ratio_of(integer_of(0))));
        PUSH(db, &values, approximate(checker, at, units[i]->log_factor));
    }
    Draft *result =
        call_instance(checker, at, instance_of_core(db, "_TransformLogarithmic", NO_TYPES), values.count, values.items);
    result = require_try(checker, at, result, false);
    return draft_failed(result)
               ? result
               : transform_number(checker, at, result, (Transform){ratio_of(integer_of(1)), ratio_of(integer_of(0))},
                                  carrier, mode);
}

static Draft *change_unit(Checker *checker, const Node *at, Draft *value, const UnitFacts *to, TypeId carrier,
                          Draft *mode) {
    const UnitFacts *units[] = {unit_facts(checker->db, type_unit(checker->db, value->type)), to};
    if (!units[0]->is_valid || !to->is_valid) return check_failed(checker, at);
    if (units[0]->transform == TRANSFORM_LOGARITHMIC || to->transform == TRANSFORM_LOGARITHMIC) {
        return transform_logarithmic(checker, at, as_underlying(checker, value), units, carrier, mode);
    }
    Transform transform = unit_transform(units[0], to);
    Ratio known;
    if (quantity_literal_value(checker, value, &known)) {
        Draft *exact = exact_quantity(checker, at, apply_transform(transform, known), carrier);
        if (exact || (!mode && ratio_is_valid(apply_transform(transform, known))))
            return exact ? exact
                         : check_error(checker, at, DIAG_LITERAL_RANGE, "`%s` cannot hold this quantity exactly",
                                       show(checker, carrier));
    }
    return transform_number(checker, at, as_underlying(checker, value), transform, carrier, mode);
}

static UnitId nanosecond(Db *db) {
    return unit_of_base(db, core_item(db, "<ns>").hash);
}

bool unit_is_time(Db *db, UnitId unit) {
    return !unit_objection(db, unit, nanosecond(db), true);
}

Draft *check_duration(Checker *checker, const Node *at, Draft *value) {
    Db *db = checker->db;
    if (!unit_is_time(db, type_unit(db, value->type))) {
        return check_error(checker, at, DIAG_UNIT_MISMATCH, "`%s` is not a length of time", show(checker, value->type));
    }
    Draft *count = change_unit(checker, at, value, unit_facts(db, nanosecond(db)), PRIMITIVE(TYPE_INT64), NULL);
    return draft_record(checker, at, type_core(db, CORE_DURATION, NO_TYPES), DRAFTS(count));
}

// Inside a unit's own conversion function, a value is just labelled.
static bool is_own_conversion(const Checker *checker, UnitId unit) {
    ItemId holder = checker_holder(checker);
    ItemId declared = unit_declaration(checker->db, unit);
    return holder.hash && declared.hash && SAME(unit_of_impl(checker->db, holder), declared) &&
           SAME(item_of(checker->db, checker->item)->name, item_of(checker->db, declared)->name);
}

static Draft *call_conversion_function(Checker *checker, const Node *node, Draft *value, UnitId unit) {
    Db *db = checker->db;
    ItemId declared = unit_declaration(db, unit);
    if (!declared.hash || is_own_conversion(checker, unit)) return NULL;
    Meaning meaning = unit_functions(checker, declared, item_of(db, declared)->name);
    FOR_EACH (function, meaning.functions) {
        const Signature *signature = item_signature(db, function->item);
        if (signature->parameters.count != 1 ||
            !SAME(type_unit(db, signature->parameters.items[0].type), type_unit(db, value->type)))
            continue;
        if (item_generics(db, function->item)->parameters.count ||
            !SAME(signature->parameters.items[0].type, value->type))
            continue;
        return call_instance(checker, node, instance_of_item(db, function->item, NO_TYPES), DRAFTS(value));
    }
    return NULL;
}

static Draft *scale_by_factor(Checker *checker, const Node *node, Draft *value, Draft *factor, UnitId unit) {
    Db *db = checker->db;
    TypeId carrier = type_underlying(db, value->type);
    UnitId source = type_unit(db, value->type);
    if (unit_facts(db, source)->transform != TRANSFORM_LINEAR || unit_facts(db, unit)->transform != TRANSFORM_LINEAR) {
        return check_error(checker, node, DIAG_UNIT_MISMATCH, "only linear units convert by a factor");
    }
    factor = coerce(checker, factor, type_quantity(db, carrier, unit_product(db, unit, source, -1)), false);
    Draft *product =
        with_op(DRAFT(checker, EXPR_ARITHMETIC, node, type_quantity(db, carrier, unit), value, factor), OP_MULTIPLY);
    return type_number_class(db, carrier) == NUMBER_FLOAT ? product : may_fail(checker, product, CORE_ARITHMETIC_ERROR);
}

Draft *convert_quantity(Checker *checker, const Node *node, Draft *value, TypeId target) {
    Db *db = checker->db;
    if (is_core(checker, target, CORE_DURATION)) return check_duration(checker, node, value);
    UnitId source = type_unit(db, value->type);
    UnitId unit = type_unit(db, target);
    TypeId carrier = type_underlying(db, target);
    if (!type_number_class(db, value->type) || !type_number_class(db, target) || (!unit.hash && !SAME(carrier, target)))
        return NULL;
    bool names_only_unit =
        node_child(node, 0)->kind == NODE_WITH_UNIT && !node_present(node_child(node_child(node, 0), 0));
    Draft *second =
        node_count(node) == 3 ? check_operand(checker, node_child(node, 2), type_underlying(db, value->type)) : NULL;
    if (second && names_only_unit && !is_core(checker, second->type, CORE_ROUNDING_MODE))
        return scale_by_factor(checker, node, value, second, unit);
    Draft *called = names_only_unit && !second ? call_conversion_function(checker, node, value, unit) : NULL;
    if (called) return called;
    Draft *mode = second ? coerce(checker, second, type_core(db, CORE_ROUNDING_MODE, NO_TYPES), false) : NULL;

    bool only_labels = !unit.hash || !source.hash || SAME(source, unit) || is_own_conversion(checker, unit);
    const char *objection = only_labels ? NULL : unit_objection(db, source, unit, true);
    if (objection)
        return check_error(checker, node, DIAG_UNIT_MISMATCH, "`<%s>` does not convert to `<%s>`: %s",
                           unit_show(db, source), unit_show(db, unit), objection);
    Transform none = {ratio_of(integer_of(1)), ratio_of(integer_of(0))};
    Draft *plain = only_labels ? transform_number(checker, node, as_underlying(checker, value), none, carrier, mode)
                               : change_unit(checker, node, value, unit_facts(db, unit), carrier, mode);
    if (plain->kind == EXPR_CONVERT && !plain->handler && type_has_contracts(db, target)) plain->flags |= EXPR_PANICS;
    return constrain(checker, plain, unit.hash ? target : type_quantity(db, carrier, source));
}
