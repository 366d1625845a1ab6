// Array literals, with their spreads and range segments, and `fill`.
#include "queries/types/check/checker.h"
#include "queries/values/values.h"

static bool check_bound(Checker *checker, const Node *node, TypeId element, Integer *value) {
    if (!node_present(node))
        return !check_error(checker, node, DIAG_INVALID_LITERAL, "a range segment needs both bounds");
    InstanceId bound = check_required(checker, node, element, REQUIRED_SEGMENT);
    if (bound.hash && instance_is_generic(checker->db, bound))
        return !check_gap(checker, node, "a segment that depends on a generic parameter");
    return (bound.hash && value_integer(checker->db, bound, value)) || !check_failed(checker, node);
}

static Draft *check_segment(Checker *checker, const Node *range, TypeId element) {
    enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };
    TypeKind kind = type_kind(checker->db, element);
    if (kind < TYPE_INT8 || kind > TYPE_RUNE || kind == TYPE_CHAR) {
        if (!element.hash) return check_failed(checker, range);
        return check_error(checker, range, DIAG_INVALID_LITERAL,
                           "a range segment gives built-in integers or runes, not `%s`", show(checker, element));
    }
    Integer lower;
    Integer upper;
    if (!check_bound(checker, node_child(range, 0), element, &lower) ||
        !check_bound(checker, node_child(range, 1), element, &upper)) {
        return check_failed(checker, range);
    }
    Integer count = integer_add(upper, integer_negate(lower));
    if (count.negative) return check_error(checker, range, DIAG_INVALID_LITERAL, "this segment starts above its end");
    if (!(range->flags & NODE_EXCLUSIVE)) count = integer_add(count, integer_of(1));
    if (!integer_fits(count, SCALAR_I64))
        return check_error(checker, range, DIAG_INVALID_EXTENT, "this segment is too long for an array");
    if (kind == TYPE_RUNE && lower.magnitude[0] <= LAST_SURROGATE &&
        lower.magnitude[0] + count.magnitude[0] > FIRST_SURROGATE) {
        return check_error(checker, range, DIAG_INVALID_LITERAL, "a segment of runes cannot cover U+D800 to U+DFFF");
    }
    Draft *segment = DRAFT(checker, EXPR_SEGMENT, range, VOID, draft_integer(checker, range, element, lower));
    segment->bits = count.magnitude[0];
    return segment;
}

Draft *check_segment_array(Checker *checker, const Node *range, TypeId element) {
    Draft *segment = check_segment(checker, range, element);
    return draft_failed(segment)
               ? segment
               : DRAFT(checker, EXPR_ARRAY, range, type_array(checker->db, element, segment->bits), segment);
}

static Draft *check_spread(Checker *checker, const Node *node, TypeId *element) {
    Db *db = checker->db;
    Draft *source = as_indexable(checker, check_operand(checker, node_child(node, 0), type_slice(db, *element, false)));
    if (draft_failed(source)) return source;
    if (type_kind(db, source->type) != TYPE_ARRAY) {
        return check_error(checker, node, DIAG_INVALID_LITERAL, "only a fixed array can be spread here, not `%s`",
                           show(checker, source->type));
    }
    if (type_kind(db, type_argument(db, source->type, 1)) != TYPE_CONSTANT)
        return check_gap(checker, node, "spreading an array whose extent is generic");
    if (!element->hash) *element = type_argument(db, source->type, 0);
    if (!SAME(*element, type_argument(db, source->type, 0)))
        return report_mismatch(checker, node, *element, type_argument(db, source->type, 0));
    Draft *spread = DRAFT(checker, EXPR_SPREAD, node, VOID, source);
    spread->bits = type_array_length(db, source->type);
    return spread;
}

static Draft *check_element(Checker *checker, const Node *node, TypeId *element) {
    if (node->kind == NODE_SPREAD) return check_spread(checker, node, element);
    if (node->kind == NODE_RANGE) return check_segment(checker, node, *element);
    Draft *value = check_value(checker, node, *element);
    if (!element->hash) *element = value->type;
    return value;
}

// With no `element` type, the first entry that has a type of its own gives it, and else the literals do.
static Draft *check_fixed_array(Checker *checker, const Node *node, TypeId element) {
    Db *db = checker->db;
    Draft **entries = (Draft **)arena_alloc(db_scratch(db), node_count(node) * sizeof(Draft *));
    for (size_t i = 0; !element.hash && i < node_count(node); i++) {
        const Node *written = node_child(node, i);
        if (written->kind == NODE_RANGE || literal_class(checker, written)) continue;
        entries[i] = check_element(checker, written, &element);
        if (draft_failed(entries[i])) return entries[i];
    }
    if (!element.hash) element = literal_element_default(checker, node);
    if (!element.hash) return check_needs_type(checker, node, "this array's element");
    if (!require_storable(checker, node, element)) return check_failed(checker, node);
    Integer length = {0};
    bool is_valid = true;
    for (size_t i = 0; i < node_count(node); i++) {
        if (!entries[i]) entries[i] = check_element(checker, node_child(node, i), &element);
        is_valid &= !draft_failed(entries[i]);
        if (entries[i]->kind != EXPR_SPREAD && entries[i]->kind != EXPR_SEGMENT) continue;
        length = integer_add(length, integer_add(integer_of_unsigned(entries[i]->bits), integer_of(-1)));
    }
    if (!is_valid) return check_failed(checker, node);
    TypeId extent =
        extent_of_value(db, node_site(checker, node), integer_add(length, integer_of_unsigned(node_count(node))));
    return draft_of(checker, EXPR_ARRAY, node, type_make(db, (Type){.kind = TYPE_ARRAY}, TYPES(element, extent)),
                    node_count(node), entries);
}

Draft *check_array(Checker *checker, const Node *node, TypeId hint) {
    Db *db = checker->db;
    TypeId wanted = type_underlying(db, hint);
    TypeKind kind = type_kind(db, wanted);
    TypeId element = type_sequence_element(db, wanted);
    bool is_owner = kind == TYPE_STRUCT && (element.hash || type_is_map(db, wanted) || type_is_set(db, wanted));
    Draft *value = is_owner && !node_count(node) ? default_value(checker, node, wanted)
                                                 : check_fixed_array(checker, node, element);
    if (draft_failed(value)) return value;
    if (is_core(checker, wanted, CORE_DYNAMIC_ARRAY) && node_count(node)) {
        Draft *owner = call_instance(checker, node, instance_of_core(db, "_ArrayOf", type_arguments(db, value->type)),
                                     DRAFTS(value));
        value = unwrap_or_panic(checker, owner, PANIC_EXPLICIT, "out of memory");
    }
    return SAME(value->type, wanted) ? constrain(checker, value, hint) : value;
}

Draft *check_fill(Checker *checker, const Node *node, TypeId hint) {
    Db *db = checker->db;
    TypeId wanted = type_underlying(db, is_core(checker, hint, CORE_RESULT) ? type_argument(db, hint, 0) : hint);
    bool is_fixed = type_kind(db, wanted) == TYPE_ARRAY;
    bool is_string = is_core(checker, wanted, CORE_STRING);
    if (!wanted.hash) return check_needs_type(checker, node, "the result of `fill`");
    if (!is_fixed && !is_string && !is_core(checker, wanted, CORE_DYNAMIC_ARRAY)) {
        return check_error(checker, node, DIAG_TYPE_MISMATCH, "`fill` makes an array or a string, not `%s`",
                           show(checker, wanted));
    }
    if (node_count(node) != (is_fixed ? 2 : 3)) {
        return check_error(checker, node, DIAG_ARGUMENT_COUNT, "for `%s`, write `%s`", show(checker, wanted),
                           is_fixed ? "fill(value)" : "fill(value, count)");
    }
    TypeId element = is_string ? wanted : type_argument(db, wanted, 0);
    Draft *value = check_value(checker, node_child(node, 1), element);
    if (!type_has(db, element, TRAIT_PERHAPS_COPYABLE)) {
        return check_error(checker, node, DIAG_INVALID_CALL, "`fill` copies its value, and `%s` is not copyable",
                           show(checker, element));
    }
    if (is_fixed) return constrain(checker, DRAFT(checker, EXPR_FILL, node, wanted, value), hint);
    Draft *count = as_value(checker, check_operand(checker, node_child(node, 2), UINT));
    if (type_number_class(db, count->type) != NUMBER_UNSIGNED)
        return report_mismatch(checker, count->at, UINT, count->type);
    if (!SAME(count->type, UINT))
        count =
            with_flags(DRAFT(checker, EXPR_CONVERT, count->at, UINT, as_underlying(checker, count), NULL), EXPR_PANICS);
    InstanceId maker =
        is_string ? instance_of_core(db, "_Repeated", NO_TYPES) : instance_of_core(db, "_Filled", TYPES(element));
    return call_instance(checker, node, maker, DRAFTS(value, count));
}
