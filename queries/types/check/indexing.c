// `a[i]`, `m[key]`, `m[row, column]` and slices.
#include "queries/types/check/checker.h"

Draft *as_indexable(Checker *checker, Draft *subject) {
    return as_underlying(checker, through_references(checker, subject));
}

Draft *whole_slice(Checker *checker, Draft *place, bool is_mutable) {
    TypeId type = type_slice(checker->db, type_sequence_element(checker->db, place->type), is_mutable);
    return with_flags(DRAFT(checker, EXPR_SLICE, place->at, type, place, NULL, NULL), is_mutable ? EXPR_MUTABLE : 0);
}

static Draft *check_position(Checker *checker, const Node *node) {
    Draft *position = as_value(checker, check_operand(checker, node, NO_HINT));
    bool is_count = number_is_integer(type_number_class(checker->db, position->type)) &&
                    !type_unit(checker->db, position->type).hash;
    if (draft_failed(position) || is_count) return position;
    return check_error(checker, node, DIAG_INVALID_INDEX, "an index is an integer, not `%s`",
                       show(checker, position->type));
}

static Draft *slice_of(Checker *checker, const Node *node, Draft *place, TypeId type) {
    const Node *range = node_child(node, 1);
    Draft *bounds[2] = {0};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (node_present(node_child(range, i))) bounds[i] = check_position(checker, node_child(range, i));
    }
    Draft *slice = DRAFT(checker, EXPR_SLICE, node, type, place, bounds[0], bounds[1]);
    slice->flags =
        (range->flags & NODE_EXCLUSIVE ? EXPR_EXCLUSIVE : 0) | (type_is_mutable(checker->db, type) ? EXPR_MUTABLE : 0);
    return may_fail(checker, slice, CORE_RANGE_ERROR);
}

static bool is_sliced_as_text(const Checker *checker, TypeId type) {
    return is_core(checker, type, CORE_STRING) || is_core(checker, type, CORE_STRING_VIEW);
}

Draft *check_slice(Checker *checker, const Node *node, Draft *place, bool is_mutable) {
    Db *db = checker->db;
    TypeId element = type_sequence_element(db, place->type);
    if (element.hash && type_kind(db, place->type) != TYPE_VARIADIC)
        return slice_of(checker, node, place, type_slice(db, element, is_mutable));
    Draft *failed = check_error(checker, node, DIAG_INVALID_INDEX, "`%s` has no slices", show(checker, place->type));
    if (is_sliced_as_text(checker, place->type))
        report_help(db, "a range of text is written without `ref`, and gives a `StringView`");
    return failed;
}

static Draft *element_of(Checker *checker, const Node *node, Draft *place, const Node *index) {
    Draft *element = DRAFT(checker, EXPR_ELEMENT, node, type_sequence_element(checker->db, place->type), place,
                           check_position(checker, index));
    return may_fail(checker, element, CORE_INDEX_ERROR);
}

// One selector for each axis.
static Draft *check_shaped_index(Checker *checker, const Node *node, Draft *place) {
    Db *db = checker->db;
    TypeId shaped = place->type;
    place = draft_field(checker, node, place, 0);
    size_t rank = is_core(checker, shaped, CORE_TENSOR) ? 0 : type_of(db, shaped)->count - 1;
    for (TypeId inner = place->type; is_core(checker, shaped, CORE_TENSOR) && type_kind(db, inner) == TYPE_ARRAY;
         inner = type_argument(db, inner, 0))
        rank++;
    if (node_count(node) - 1 != rank) {
        return check_error(checker, node, DIAG_INVALID_INDEX, "`%s` takes %zu ind%s", show(checker, shaped), rank,
                           rank == 1 ? "ex" : "exes");
    }
    FOR_CHILDREN (index, node, 1) place = element_of(checker, node, place, index);
    return place;
}

static Draft *check_pack_index(Checker *checker, const Node *node, Draft *place) {
    Integer index;
    if (!check_required_integer(checker, node_child(node, 1), REQUIRED_INDEX, &index, NULL))
        return check_failed(checker, node);
    uint32_t count = type_of(checker->db, place->type)->count;
    if (!index.negative && integer_compare(index, integer_of(count)) < 0)
        return draft_field(checker, node, place, index.magnitude[0]);
    return check_error(checker, node, DIAG_INVALID_INDEX, "this pack has %u elements", count);
}

Draft *check_index(Checker *checker, const Node *node, Draft *subject) {
    Db *db = checker->db;
    if (checker->attempt && is_carrier(checker, subject->type)) subject = unwrap(checker, subject);
    Draft *place = as_indexable(checker, subject);
    if (draft_failed(place)) return place;
    CoreType core = type_of(db, place->type)->core;
    if (core == CORE_VECTOR || core == CORE_MATRIX || core == CORE_TENSOR)
        return check_shaped_index(checker, node, place);
    if (node_count(node) != 2)
        return check_error(checker, node, DIAG_INVALID_INDEX, "`%s` takes one index", show(checker, place->type));
    const Node *index = node_child(node, 1);
    bool is_sequence = type_sequence_element(db, place->type).hash;
    if (index->kind == NODE_RANGE) {
        if (is_sliced_as_text(checker, place->type))
            return slice_of(checker, node, place, type_core(db, CORE_STRING_VIEW, NO_TYPES));
        if (is_sequence)
            return check_error(checker, node, DIAG_INVALID_INDEX,
                               "a slice is a borrow: write `ref` or `ref mut` before it");
    } else if (is_sequence) {
        return element_of(checker, node, place, index);
    } else if (type_kind(db, place->type) == TYPE_PACK) {
        return check_pack_index(checker, node, place);
    } else if (type_is_map(db, place->type)) {
        TypeId key_type = type_argument(db, place->type, 0);
        Draft *key = check_operand(checker, index, key_type);
        if (!SAME(key->type, key_type)) key = coerce(checker, key, key_type, false);
        Draft *entry =
            DRAFT(checker, EXPR_ENTRY, node, type_argument(db, place->type, 1), place, as_place(checker, key));
        return may_fail(checker, entry, CORE_INDEX_ERROR);
    }
    Draft *failed =
        check_error(checker, node, DIAG_INVALID_INDEX, "`%s` cannot be indexed", show(checker, place->type));
    if (is_sliced_as_text(checker, place->type)) report_help(db, "use `RuneAt(index)` or `ByteAt(index)`");
    return failed;
}
