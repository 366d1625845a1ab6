// The members that the compiler itself knows: `Len`, `IsEmpty`, `Ptr`, `SizeOf`, and the limits of integers.
#include "queries/types/check/checker.h"

static Draft *length_of(Checker *checker, const Node *at, Draft *place) {
    if (type_kind(checker->db, place->type) != TYPE_PACK) return DRAFT(checker, EXPR_LENGTH, at, UINT, place);
    return draft_integer(checker, at, UINT, integer_of(type_of(checker->db, place->type)->count));
}

static Draft *check_address(Checker *checker, const Node *at, Draft *place) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, place->type);
    if (kind == TYPE_VARIADIC || kind == TYPE_PACK || kind == TYPE_INTERFACE || type_is_map(db, place->type) ||
        type_is_set(db, place->type))
        return NULL;
    require_unsafe(checker, at, "`Ptr`");
    if (kind != TYPE_SLICE && !require_addressable(checker, place)) return check_failed(checker, at);
    place = type_scalar(db, place->type) == SCALAR_NONE ? as_underlying(checker, place) : place;
    if (is_core(checker, place->type, CORE_C_FLEXIBLE)) place = draft_field(checker, at, place, 0);
    TypeId pointee =
        is_core(checker, place->type, CORE_STRING) ? PRIMITIVE(TYPE_BYTE) : type_sequence_element(db, place->type);
    return DRAFT(checker, EXPR_ADDRESS, at, type_pointer(db, pointee.hash ? pointee : place->type), place);
}

Draft *builtin_value_member(Checker *checker, const Node *at, Draft *place, Symbol name) {
    Db *db = checker->db;
    if (symbol_is(name, "Ptr") || (symbol_is(name, "ptr") && !members_find(db, place->type, name, false).count))
        return check_address(checker, at, place);
    if (!type_sequence_element(db, place->type).hash && type_kind(db, place->type) != TYPE_PACK) return NULL;
    if (symbol_is(name, "Len") || symbol_is(name, "len")) return length_of(checker, at, place);
    if (!symbol_is(name, "IsEmpty")) return NULL;
    return compare(checker, at, OP_EQUAL, length_of(checker, at, place),
                   draft_integer(checker, at, UINT, integer_of(0)));
}

static Draft *size_of_type(Checker *checker, const Node *at, TypeId type) {
    if (!require_storable(checker, at, type)) return check_failed(checker, at);
    Draft *size = draft_leaf(checker, EXPR_SIZE_OF, at, UINT);
    size->operand = type;
    return size;
}

Draft *check_size_of(Checker *checker, const Node *at, Draft *subject) {
    Db *db = checker->db;
    Draft *place = as_underlying(checker, as_place(checker, subject));
    if (is_core(checker, place->type, CORE_STRING) || is_core(checker, place->type, CORE_STRING_VIEW)) {
        return as_value(checker, draft_field(checker, at, place, 1));
    }
    if (type_is_map(db, place->type) || type_is_set(db, place->type)) {
        return check_error(checker, at, DIAG_UNKNOWN_MEMBER, "a value of type `%s` has no `SizeOf`",
                           show(checker, place->type));
    }
    TypeId element = type_sequence_element(db, place->type);
    if (element.hash && type_kind(db, place->type) != TYPE_ARRAY) {
        Draft *product = DRAFT(checker, EXPR_ARITHMETIC, at, UINT, length_of(checker, at, place),
                               size_of_type(checker, at, element));
        return with_flags(with_op(product, OP_MULTIPLY), EXPR_TRUSTED);
    }
    // The receiver is evaluated for its effects, and is not consumed.
    Draft *size = size_of_type(checker, at, subject->type);
    return DRAFT(checker, EXPR_BLOCK, at, size->type, draft_borrow(checker, place, false), size);
}

Draft *builtin_type_member(Checker *checker, const Node *at, TypeId type, Symbol name) {
    Db *db = checker->db;
    if (symbol_is(name, "SizeOf")) return size_of_type(checker, at, type);
    if (type_is_generic(db, type) || !number_is_integer(type_number_class(db, type))) return NULL;
    Scalar scalar = type_scalar(db, type);
    if (symbol_is(name, "Bits")) return draft_integer(checker, at, UINT, integer_of(scalar_bits(scalar)));
    if (type_has_contracts(db, type)) return NULL;
    if (symbol_is(name, "Min")) return draft_integer(checker, at, type, integer_min(scalar));
    return symbol_is(name, "Max") ? draft_integer(checker, at, type, integer_max(scalar)) : NULL;
}
