// Operators on quantities, and the conversions between units that need no asking.
#include "queries/types/check/checker.h"

bool is_same_tag(UnitTag left, UnitTag right) {
    return SAME(left.type, right.type) && left.index == right.index;
}

Transform unit_transform(const UnitFacts *from, const UnitFacts *to) {
    return (Transform){ratio_divide(from->scale, to->scale),
                       ratio_divide(ratio_add(from->offset, ratio_negate(to->offset)), to->scale)};
}

const char *unit_objection(Db *db, UnitId source, UnitId target, bool is_explicit) {
    const UnitFacts *from = unit_facts(db, source);
    const UnitFacts *to = unit_facts(db, target);
    if (SAME(source, target) || !from->is_valid || !to->is_valid) return NULL;
    bool are_named = unit_declaration(db, source).hash && unit_declaration(db, target).hash;
    if (are_named && (from->has_currency || to->has_currency)) return "currencies never convert by themselves";
    if (!SAME(from->dimension, to->dimension)) return "their dimensions differ";
    bool kinds_are_known = from->kind.type.hash && to->kind.type.hash;
    if (are_named && kinds_are_known && !is_same_tag(from->kind, to->kind))
        return "they measure different kinds of thing";
    if (is_explicit) return NULL;
    if (are_named && !kinds_are_known) return "a unit of unknown `Kind` converts to no other";
    if (!is_same_tag(from->origin, to->origin))
        return "a point on a scale is not a distance, nor a point from another origin";
    return from->transform == TRANSFORM_LOGARITHMIC || to->transform == TRANSFORM_LOGARITHMIC
               ? "one of them is logarithmic"
               : NULL;
}

// Whether no value of the carrier can be rounded or overflow.
static bool is_lossless(Db *db, Transform transform, TypeId carrier, int64_t *exponent) {
    if (!ratio_equals(transform.offset, 0) || !ratio_is_power_of_ten(transform.factor, exponent)) return false;
    return !*exponent || type_number_class(db, carrier) == NUMBER_DECIMAL;
}

static bool is_plain_or_quantity(Db *db, TypeId type) {
    return type_kind(db, type) != TYPE_NAMED ? type_number_class(db, type) != NUMBER_NONE
                                             : type_is(db, type, CORE_QUANTITY);
}

static bool differ_only_in_unit(Db *db, TypeId source, TypeId target) {
    return (type_is(db, source, CORE_QUANTITY) || type_is(db, target, CORE_QUANTITY)) &&
           is_plain_or_quantity(db, source) && is_plain_or_quantity(db, target) && type_unit(db, source).hash &&
           SAME(type_underlying(db, source), type_underlying(db, target));
}

bool unit_converts_implicitly(Db *db, TypeId source, TypeId target) {
    if (!differ_only_in_unit(db, source, target) ||
        unit_objection(db, type_unit(db, source), type_unit(db, target), false))
        return false;
    int64_t exponent = 0;
    Transform transform = unit_transform(unit_facts(db, type_unit(db, source)), unit_facts(db, type_unit(db, target)));
    return is_lossless(db, transform, type_underlying(db, source), &exponent);
}

Draft *transform_losslessly(Checker *checker, Draft *value, Transform transform, TypeId target) {
    Db *db = checker->db;
    TypeId carrier = type_underlying(db, target);
    int64_t exponent = 0;
    if (!SAME(type_underlying(db, value->type), carrier) || !is_lossless(db, transform, carrier, &exponent))
        return NULL;
    Draft *plain = as_underlying(checker, value);
    if (exponent) {
        Draft *places = draft_integer(checker, value->at, PRIMITIVE(TYPE_INT32), integer_of(exponent));
        plain = call_instance(checker, value->at, instance_of_core(db, "_MovePoint", TYPES(carrier)),
                              DRAFTS(plain, places));
    }
    return draft_retype(checker, value->at, plain, target);
}

bool quantity_literal_converts(Checker *checker, const Draft *operand, TypeId target) {
    Db *db = checker->db;
    Ratio known;
    if (!quantity_literal_value(checker, operand, &known)) return false;
    UnitId source = type_unit(db, operand->type);
    if (is_core(checker, target, CORE_DURATION)) return unit_is_time(db, source);
    if (!differ_only_in_unit(db, operand->type, target) || unit_objection(db, source, type_unit(db, target), false))
        return false;
    Transform transform = unit_transform(unit_facts(db, source), unit_facts(db, type_unit(db, target)));
    return exact_quantity(checker, operand->at, apply_transform(transform, known), type_underlying(db, target));
}

Draft *coerce_quantity(Checker *checker, Draft *operand, TypeId target) {
    Db *db = checker->db;
    Ratio known;
    if (is_core(checker, target, CORE_DURATION) && quantity_literal_value(checker, operand, &known))
        return check_duration(checker, operand->at, operand);
    if (!differ_only_in_unit(db, operand->type, target)) return NULL;
    UnitId source = type_unit(db, operand->type);
    const UnitFacts *from = unit_facts(db, source);
    const UnitFacts *to = unit_facts(db, type_unit(db, target));
    if (!from->is_valid || !to->is_valid) return check_failed(checker, operand->at);
    const char *objection = unit_objection(db, source, type_unit(db, target), false);
    Transform transform = unit_transform(from, to);
    Draft *value = NULL;
    if (!objection && quantity_literal_value(checker, operand, &known))
        value = exact_quantity(checker, operand->at, apply_transform(transform, known), target);
    if (!objection && !value) value = transform_losslessly(checker, as_value(checker, operand), transform, target);
    if (value) return value;
    Draft *failed = check_error(checker, operand->at, DIAG_UNIT_MISMATCH, "expected `%s`, found `%s`",
                                show(checker, target), show(checker, operand->type));
    report_label(db, "%s", objection ? objection : "converting could round or overflow");
    if (!objection) report_help(db, "ask for it: `try %s(value)`", show(checker, target));
    return failed;
}

// A bare literal beside a quantity took its unit, which a factor or a divisor does not.
static Draft *as_factor(Draft *operand) {
    return operand->kind == EXPR_RETYPE && operand->flags & EXPR_IMPLICIT ? operand->children[0] : operand;
}

static TypeId product_type(Checker *checker, const Node *at, Operator op, Draft *pair[2]) {
    Db *db = checker->db;
    UnitId units[2];
    for (size_t i = 0; i < 2; i++) {
        pair[i] = as_factor(pair[i]);
        units[i] = type_unit(db, pair[i]->type);
        if (!unit_facts(db, units[i])->origin.type.hash) continue;
        return check_error(checker, at, DIAG_UNIT_MISMATCH,
                           "`<%s>` is a point on a scale, which cannot be multiplied or divided",
                           unit_show(db, units[i]))
            ->type;
    }
    if (!units[1].hash) return pair[0]->type;
    if (!units[0].hash && op == OP_MULTIPLY) return pair[1]->type;
    UnitId product = unit_product(db, units[0], units[1], op == OP_MULTIPLY ? 1 : -1);
    if (!unit_declaration(db, product).hash && unit_facts(db, product)->has_currency) {
        report(db, DIAG_CURRENCY_PRODUCT, node_site(checker, at), "`<%s>` is an anonymous unit with a currency in it",
               unit_show(db, product));
    }
    return type_quantity(db, type_underlying(db, pair[0]->type), product);
}

// The right operand is converted to the left one's unit, or for a point to distances on its scale.
static TypeId sum_type(Checker *checker, const Node *at, Operator op, Draft *pair[2]) {
    Db *db = checker->db;
    UnitId left = type_unit(db, pair[0]->type);
    if (!unit_facts(db, left)->origin.type.hash) {
        pair[1] = coerce(checker, pair[1], pair[0]->type, false);
        return pair[0]->type;
    }
    TypeId difference = type_quantity(db, type_underlying(db, pair[0]->type), unit_difference(db, left));
    bool is_bare = as_factor(pair[1]) != pair[1];
    bool are_points = !is_bare && unit_facts(db, type_unit(db, pair[1]->type))->origin.type.hash;
    if (op == OP_REMAINDER || (are_points && op == OP_ADD)) {
        return check_error(checker, at, DIAG_UNIT_MISMATCH, "`%s` has no meaning for two points on a scale",
                           operator_spelling(op))
            ->type;
    }
    if (!is_bare) pair[1] = coerce(checker, pair[1], are_points ? pair[0]->type : difference, false);
    return are_points ? difference : pair[0]->type;
}

TypeId quantity_result(Checker *checker, const Node *at, Operator op, Draft *pair[2]) {
    Db *db = checker->db;
    for (size_t i = 0; i < 2; i++) {
        const UnitFacts *facts = unit_facts(db, type_unit(db, pair[i]->type));
        if (!facts->is_valid) return check_failed(checker, at)->type;
        if (facts->transform != TRANSFORM_LOGARITHMIC) continue;
        return check_error(checker, at, DIAG_UNIT_MISMATCH,
                           "`%s` is logarithmic and has no arithmetic; convert it first", show(checker, pair[i]->type))
            ->type;
    }
    if (!SAME(type_underlying(db, pair[0]->type), type_underlying(db, pair[1]->type))) {
        return check_error(checker, at, DIAG_TYPE_MISMATCH,
                           "the operands of `%s` are `%s` and `%s`, which have different carriers",
                           operator_spelling(op), show(checker, pair[0]->type), show(checker, pair[1]->type))
            ->type;
    }
    return op == OP_MULTIPLY || op == OP_DIVIDE ? product_type(checker, at, op, pair) : sum_type(checker, at, op, pair);
}
