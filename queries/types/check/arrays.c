// Array literals, with their spreads and range segments, and `fill`.
#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"
#include "queries/values/values.h"

static InstanceId check_bound(Checker *checker, const Node *node, TypeId element) {
    if (node_present(node)) return check_required(checker, node, element, REQUIRED_SEGMENT);
    check_error(checker, node, DIAG_INVALID_LITERAL, "a range segment needs both bounds");
    return (InstanceId){0};
}

static Draft *read_bound(Checker *checker, const Node *at, TypeId element, InstanceId bound) {
    Draft *place = draft_leaf(checker, EXPR_STATIC, at, element);
    place->instance = bound;
    return as_value(checker, place);
}

static TypeId deferred_extent(Checker *required, Draft *root, Requirement requirement) {
    InstanceId instance = finish_required(required, root, root->at, requirement, (Symbol){0});
    return type_make(required->db, (Type){.kind = TYPE_DEFERRED, .instance = instance}, NO_TYPES);
}

static TypeId generic_segment_extent(const Checker *outer, const Node *range, TypeId element,
                                     const InstanceId *bounds) {
    Checker checker = checker_for_required(outer);
    Draft *pair =
        DRAFT(&checker, EXPR_ARRAY, range, type_array(checker.db, element, 2),
              read_bound(&checker, range, element, bounds[0]), read_bound(&checker, range, element, bounds[1]));
    return deferred_extent(&checker, with_flags(pair, range->flags & NODE_EXCLUSIVE ? EXPR_EXCLUSIVE : 0),
                           REQUIRED_SEGMENT);
}

static Draft *make_segment(Checker *checker, const Node *range, Draft *first, TypeId extent) {
    if (!extent.hash) return check_failed(checker, range);
    Draft *segment = DRAFT(checker, EXPR_SEGMENT, range, VOID, first);
    segment->operand = extent;
    return segment;
}

static Draft *check_segment(Checker *checker, const Node *range, TypeId element) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, element);
    if (kind < TYPE_INT8 || kind > TYPE_RUNE || kind == TYPE_CHAR) {
        if (!element.hash) return check_failed(checker, range);
        return check_error(checker, range, DIAG_INVALID_LITERAL,
                           "a range segment gives built-in integers or runes, not `%s`", show(checker, element));
    }
    InstanceId bounds[2];
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        bounds[i] = check_bound(checker, node_child(range, i), element);
        if (!bounds[i].hash) return check_failed(checker, range);
    }
    if (instance_is_generic(db, bounds[0]) || instance_is_generic(db, bounds[1])) {
        return make_segment(checker, range, read_bound(checker, range, element, bounds[0]),
                            generic_segment_extent(checker, range, element, bounds));
    }
    Integer lower;
    Integer upper;
    if (!value_integer(db, bounds[0], &lower) || !value_integer(db, bounds[1], &upper))
        return check_failed(checker, range);
    return make_segment(
        checker, range, draft_integer(checker, range, element, lower),
        segment_extent(db, node_site(checker, range), element, lower, upper, range->flags & NODE_EXCLUSIVE));
}

static TypeId array_of(Db *db, TypeId element, TypeId extent) {
    return type_make(db, (Type){.kind = TYPE_ARRAY}, TYPES(element, extent));
}

Draft *check_segment_array(Checker *checker, const Node *range, TypeId element) {
    Draft *segment = check_segment(checker, range, element);
    if (draft_failed(segment)) return segment;
    return DRAFT(checker, EXPR_ARRAY, range, array_of(checker->db, element, segment->operand), segment);
}

static Draft *check_spread(Checker *checker, const Node *node, TypeId *element) {
    Db *db = checker->db;
    Draft *source = as_indexable(checker, check_operand(checker, node_child(node, 0), type_slice(db, *element, false)));
    if (draft_failed(source)) return source;
    if (type_kind(db, source->type) != TYPE_ARRAY) {
        return check_error(checker, node, DIAG_INVALID_LITERAL, "only a fixed array can be spread here, not `%s`",
                           show(checker, source->type));
    }
    if (!element->hash) *element = type_argument(db, source->type, 0);
    if (!SAME(*element, type_argument(db, source->type, 0)))
        return report_mismatch(checker, node, *element, type_argument(db, source->type, 0));
    Draft *spread = DRAFT(checker, EXPR_SPREAD, node, VOID, source);
    spread->operand = type_argument(db, source->type, 1);
    return spread;
}

static Draft *check_element(Checker *checker, const Node *node, TypeId *element) {
    if (node->kind == NODE_SPREAD) return check_spread(checker, node, element);
    if (node->kind == NODE_RANGE) return check_segment(checker, node, *element);
    Draft *value = check_value(checker, node, *element);
    if (!element->hash) *element = value->type;
    return value;
}

// The sum of `known` and of extents that are not known yet, each of which is the size of that many bytes.
static TypeId generic_sum(const Checker *outer, const Node *at, Integer known, TypeArray extents) {
    if (extents.count == 1 && !integer_magnitude_bits(known)) return extents.items[0];
    Checker checker = checker_for_required(outer);
    Draft *sum = draft_integer(&checker, at, UINT, known);
    FOR_EACH (extent, extents) {
        Draft *term = draft_leaf(&checker, EXPR_SIZE_OF, at, UINT);
        term->operand = array_of(checker.db, PRIMITIVE(TYPE_BYTE), *extent);
        sum = with_op(DRAFT(&checker, EXPR_ARITHMETIC, at, UINT, sum, term), OP_ADD);
    }
    return deferred_extent(&checker, sum, REQUIRED_EXTENT);
}

static TypeId literal_extent(Checker *checker, const Node *node, Draft *const *entries) {
    Db *db = checker->db;
    Integer known = {0};
    TypeArray generic = {0};
    for (size_t i = 0; i < node_count(node); i++) {
        if (entries[i]->kind != EXPR_SPREAD && entries[i]->kind != EXPR_SEGMENT) {
            known = integer_add(known, integer_of(1));
        } else if (type_kind(db, entries[i]->operand) == TYPE_CONSTANT) {
            known = integer_add(known, integer_of_unsigned(type_of(db, entries[i]->operand)->value));
        } else {
            PUSH(db, &generic, entries[i]->operand);
        }
    }
    TypeId extent = extent_of_value(db, node_site(checker, node), known);
    return extent.hash && generic.count ? generic_sum(checker, node, known, generic) : extent;
}

// With no `element` type, the first entry that has a type of its own gives it, and else the literals do.
static Draft *check_fixed_array(Checker *checker, const Node *node, TypeId element) {
    Db *db = checker->db;
    Draft **entries = (Draft **)arena_alloc(db_scratch(db), node_count(node) * sizeof(Draft *));
    for (size_t i = 0; !element.hash && i < node_count(node); i++) {
        const Node *written = node_child(node, i);
        if (written->kind == NODE_RANGE || literal_class(checker, written) || names_open_variant(checker, written))
            continue;
        entries[i] = check_element(checker, written, &element);
        if (draft_failed(entries[i])) return entries[i];
    }
    if (!element.hash) element = literal_element_default(checker, node);
    if (!element.hash) return check_needs_type(checker, node, "this array's element");
    if (!require_storable(checker, node, element)) return check_failed(checker, node);
    bool is_valid = true;
    for (size_t i = 0; i < node_count(node); i++) {
        if (!entries[i]) entries[i] = check_element(checker, node_child(node, i), &element);
        is_valid &= !draft_failed(entries[i]);
    }
    if (!is_valid) return check_failed(checker, node);
    return draft_of(checker, EXPR_ARRAY, node, array_of(db, element, literal_extent(checker, node, entries)),
                    node_count(node), entries);
}

Draft *array_as_owner(Checker *checker, Draft *array) {
    InstanceId maker = instance_of_core(checker->db, "_ArrayOf", type_arguments(checker->db, array->type));
    return unwrap_or_panic(checker, call_instance(checker, array->at, maker, DRAFTS(array)), PANIC_EXPLICIT,
                           "out of memory");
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
    if (is_core(checker, wanted, CORE_DYNAMIC_ARRAY) && node_count(node)) value = array_as_owner(checker, value);
    if (!types_may_agree(db, value->type, wanted)) return value;
    return constrain(checker, coerce(checker, value, wanted, false), hint);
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
