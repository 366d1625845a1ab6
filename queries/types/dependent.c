#include "queries/types/dependent.h"

#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/values/values.h"

uint64_t compute_truncation_width(Db *db, WidthKey key) {
    values_adopt_required(db, key.width);
    Integer bits;
    if (!value_integer(db, key.width, &bits)) return 0;
    if (integer_compare(bits, integer_of(1)) >= 0 && integer_compare(bits, integer_of_unsigned(key.limit)) <= 0)
        return bits.magnitude[0];
    report(db, DIAG_INVALID_WIDTH, value_site(db, key.width), "a width cannot be %s bits",
           integer_show(db_scratch(db), bits).bytes);
    report_label(db, "for this value it must be from 1 to %u", (unsigned)key.limit);
    return 0;
}

TypeId type_of_width(Db *db, InstanceId width, unsigned limit) {
    return type_make(db, (Type){.kind = TYPE_DEFERRED, .index = limit, .instance = width}, NO_TYPES);
}

unsigned type_bit_width(Db *db, TypeId type) {
    const Base *base = declared_base(db, type_of(db, type)->item);
    if (type_kind(db, base->type) != TYPE_DEFERRED) return (unsigned)base->bits;
    WidthKey key = width_key(db, base->type, type_arguments(db, type));
    bool is_known = key.width.hash && !instance_is_generic(db, key.width) && *truncation_width(db, key);
    return (unsigned)(is_known ? *truncation_width(db, key) : base->bits);
}

WidthKey width_key(Db *db, TypeId deferred, TypeList arguments) {
    const Type *type = type_of(db, deferred);
    return (WidthKey){instance_substitute(db, type->instance, arguments), type->index};
}

bool types_may_agree(Db *db, TypeId left, TypeId right) {
    if (SAME(left, right)) return true;
    const Type *one = type_of(db, left);
    const Type *other = type_of(db, right);
    if (!(one->flags & TYPE_HAS_DEFERRED) || one->kind != other->kind || one->flags != other->flags) return false;
    if (one->kind == TYPE_DEFERRED) return true;
    if (one->index != other->index || one->value != other->value || one->count != other->count) return false;
    for (size_t i = 0; i < one->count; i++) {
        if (!types_may_agree(db, one->arguments[i], other->arguments[i])) return false;
    }
    return true;
}

static const char *literal_fault(Db *db, const Expr *literal, TypeId type) {
    Integer value = expr_integer(db, literal);
    if (!type.hash || integer_fits(value, type_scalar(db, type))) return NULL;
    return db_format(db, "%s does not fit `%s`", integer_show(db_scratch(db), value).bytes, type_show(db, type));
}

const char *expr_instance_fault(Db *db, const Expr *expr, TypeList arguments) {
    if (expr->kind == EXPR_INTEGER) return literal_fault(db, expr, type_substitute(db, expr->type, arguments));
    bool is_binary = expr->kind != EXPR_RETYPE;
    TypeId expected = type_substitute(db, is_binary ? expr_child(expr, 0)->type : expr->type, arguments);
    TypeId found = type_substitute(db, expr_child(expr, is_binary)->type, arguments);
    if (!expected.hash || !found.hash || SAME(expected, found)) return NULL;
    return db_format(db, "expected `%s`, found `%s`", type_show(db, expected), type_show(db, found));
}

TypeId segment_extent(Db *db, Site site, TypeId element, Integer lower, Integer upper, bool is_exclusive) {
    enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };
    Integer count = integer_add(upper, integer_negate(lower));
    bool is_reversed = count.negative;
    if (!is_exclusive) count = integer_add(count, integer_of(1));
    if (is_reversed) {
        report(db, DIAG_INVALID_LITERAL, site, "this segment starts above its end");
    } else if (!integer_fits(count, SCALAR_I64)) {
        report(db, DIAG_INVALID_EXTENT, site, "this segment is too long for an array");
    } else if (element.hash == TYPE_RUNE && lower.magnitude[0] <= LAST_SURROGATE &&
               lower.magnitude[0] + count.magnitude[0] > FIRST_SURROGATE) {
        report(db, DIAG_INVALID_LITERAL, site, "a segment of runes cannot cover U+D800 to U+DFFF");
    } else {
        return type_constant(db, count.magnitude[0]);
    }
    return (TypeId){0};
}

TypeId segment_extent_of_bounds(Db *db, InstanceId bounds) {
    Body body = body_of(db, bounds);
    const Expr *root = body.nodes.items;
    Integer values[2];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const Expr *place = expr_child(expr_child(root, i), 0);
        InstanceId bound = instance_substitute(db, place->instance, instance_arguments(db, bounds));
        values_adopt_required(db, bound);
        if (!bound.hash || !value_integer(db, bound, &values[i])) return (TypeId){0};
    }
    return segment_extent(db, value_site(db, bounds), expr_child(root, 0)->type, values[0], values[1],
                          root->flags & EXPR_EXCLUSIVE);
}
