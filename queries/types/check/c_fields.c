// The fields that only C data has: bitfields and a flexible array.
#include "queries/types/check/foreign.h"
#include "queries/values/values.h"

enum { FIELD_NAME, FIELD_TYPE, FIELD_MODIFIERS, FIELD_BITS = 4 };

// NULL unless it is a field that a C struct or union declares.
static const Node *written_field(Db *db, ItemId item, size_t index) {
    const Shape *shape = type_shape(db, (PartKey){.item = item});
    if (!(shape->flags & SHAPE_FOREIGN) || index >= shape->parts.count || shape->parts.items[index].binding.hash)
        return NULL;
    const Node *field = &item_header(db, item)->tree.items[shape->parts.items[index].node];
    return field->kind == NODE_FIELD ? field : NULL;
}

static const Node *field_of(Db *db, TypeId record, size_t index) {
    return type_kind(db, record) == TYPE_STRUCT ? written_field(db, type_of(db, record)->item, index) : NULL;
}

bool c_field_is_bitfield(Db *db, TypeId record, size_t index) {
    const Node *field = field_of(db, record, index);
    return field && node_present(node_child(field, FIELD_BITS));
}

bool c_field_is_unnamed(Db *db, TypeId record, size_t index) {
    const Node *field = field_of(db, record, index);
    return field && node_child(field, FIELD_NAME)->flags & NODE_IS_BLANK;
}

static TypeId resolve_flexible(Checker *checker, const Node *written) {
    if (node_count(written) != 2)
        return check_error(checker, written, DIAG_TYPE_ARGUMENTS, "`c::flex` takes one type")->type;
    TypeId element = resolve_value_type(checker, node_child(written, 1));
    if (!c_require_type(checker->db, element, C_FIELD, node_site(checker, node_child(written, 1)))) return (TypeId){0};
    return type_core(checker->db, CORE_C_FLEXIBLE, TYPES(element));
}

static TypeId require_bitfield_type(Checker *checker, const Node *field, TypeId type) {
    Db *db = checker->db;
    const Node *written = node_child(field, FIELD_TYPE);
    Scalar scalar = type_scalar(db, type);
    TypeId underlying = type_underlying(db, type);
    if (!underlying.hash) return underlying;
    if (node_count(node_child(field, FIELD_MODIFIERS)))
        return check_error(checker, field, DIAG_INVALID_C_FIELD, "a bitfield is placed by the C ABI alone")->type;
    if (scalar != SCALAR_BOOL && !scalar_is_integer(scalar)) {
        return check_error(checker, written, DIAG_INVALID_C_FIELD, "a bitfield holds an integer, not `%s`",
                           show(checker, type))
            ->type;
    }
    if (scalar_bits(scalar) > 64 && !c_require_type(db, type, C_FIELD, node_site(checker, written)))
        return check_failed(checker, written)->type;
    return type;
}

TypeId resolve_c_field(Checker *checker, const Node *field, bool is_last) {
    const Node *written = node_child(field, FIELD_TYPE);
    bool is_bitfield = node_present(node_child(field, FIELD_BITS));
    if (!is_bitfield && node_child(field, FIELD_NAME)->flags & NODE_IS_BLANK)
        return check_error(checker, field, DIAG_INVALID_C_FIELD, "only a bitfield can be unnamed")->type;
    bool is_flexible = is_last && item_of(checker->db, checker->item)->kind == ITEM_STRUCT &&
                       written->kind == NODE_INDEX && is_c_word(node_child(written, 0), "flex");
    TypeId type = is_flexible ? resolve_flexible(checker, written) : resolve_value_type(checker, written);
    return is_bitfield ? require_bitfield_type(checker, field, type) : type;
}

BitfieldWidth compute_bitfield_width(Db *db, FieldKey key) {
    const Node *field = written_field(db, key.item, key.index);
    if (!field || node_child(field, FIELD_BITS)->kind != NODE_BITS) return (BitfieldWidth){0};
    TypeId type = *declared_part_type(db, (PartKey){key.item, 0, (uint32_t)key.index});
    Checker checker = checker_for_header(db, key.item);
    const Node *written = node_child(node_child(field, FIELD_BITS), 0);
    Integer width = integer_of(1);
    if (!type.hash ||
        (node_present(written) && !check_required_integer(&checker, written, REQUIRED_WIDTH, &width, NULL)))
        return (BitfieldWidth){0};
    unsigned most = type_scalar(db, type) == SCALAR_BOOL ? 1 : scalar_bits(type_scalar(db, type));
    bool may_be_empty = node_child(field, FIELD_NAME)->flags & NODE_IS_BLANK;
    if (integer_compare(width, integer_of(!may_be_empty)) >= 0 && integer_compare(width, integer_of(most)) <= 0)
        return (BitfieldWidth){true, (uint32_t)width.magnitude[0]};
    check_error(&checker, written, DIAG_INVALID_WIDTH, "a bitfield of `%s` cannot have %s bits", type_show(db, type),
                integer_show(db_scratch(db), width).bytes);
    report_label(db, "it may have 1 to %u, or 0 if it is named `_`", most);
    return (BitfieldWidth){0};
}

Draft *c_field_filler(Checker *checker, const Node *at, TypeId record, size_t index) {
    Db *db = checker->db;
    if (shape_of(db, record)->parts.items[index].binding.hash) return field_default(checker, at, record, index);
    TypeId type = type_part(db, record, index);
    if (!type.hash || c_field_is_unnamed(db, record, index)) return default_value(checker, at, type);
    if (!type_is(db, type, CORE_C_FLEXIBLE)) return NULL;
    return draft_leaf(checker, EXPR_RECORD, at, type);
}

// NULL unless the value is a number as it was written.
static const Draft *literal_within(const Draft *value, bool *is_negated) {
    for (; value->kind == EXPR_RETYPE || (value->kind == EXPR_UNARY && value->op == OP_NEGATE);
         value = value->children[0])
        *is_negated ^= value->kind == EXPR_UNARY;
    return value->kind == EXPR_INTEGER ? value : NULL;
}

static Draft *check_range(Checker *checker, Draft *value, Integer low, Integer high, const char *message) {
    Db *db = checker->db;
    const Node *at = value->at;
    TypeId number = type_representation(db, value->type);
    uint32_t local = hidden_local(checker, at, value->type, 0);
    Draft *held = as_value(checker, draft_local(checker, at, local));
    Draft *fits = DRAFT(checker, EXPR_IN_RANGE, at, BOOL, draft_retype(checker, at, held, number),
                        draft_integer(checker, at, number, low), draft_integer(checker, at, number, high));
    Draft *assertion = with_flags(DRAFT(checker, EXPR_ASSERT, at, VOID, fits), EXPR_IMPLICIT);
    assertion->text = db_symbol(db, text_of(message));
    return DRAFT(checker, EXPR_BLOCK, at, value->type, draft_let(checker, at, local, value), assertion, held);
}

Draft *fit_c_field(Checker *checker, TypeId record, size_t index, Draft *value) {
    Db *db = checker->db;
    if (draft_failed(value) || !c_field_is_bitfield(db, record, index)) return value;
    const BitfieldWidth *width = bitfield_width(db, (FieldKey){type_of(db, record)->item, index});
    if (!width->is_valid) return check_failed(checker, value->at);
    Scalar scalar = type_scalar(db, value->type);
    if (!scalar_is_integer(scalar) || !width->bits || width->bits == scalar_bits(scalar)) return value;
    bool is_signed = c_bitfield_is_signed(db, value->type);
    Integer high = integer_mask(width->bits - is_signed);
    Integer low = is_signed ? integer_add(integer_negate(high), integer_of(-1)) : integer_of(0);
    const char *range =
        db_format(db, "the bitfield `%s` holds %s..%s", db_spelling(db, shape_of(db, record)->parts.items[index].name),
                  integer_show(db_scratch(db), low).bytes, integer_show(db_scratch(db), high).bytes);
    bool is_negated = false;
    const Draft *literal = literal_within(value, &is_negated);
    if (!literal) return check_range(checker, value, low, high, range);
    Expr node = {.kind = EXPR_INTEGER, .flags = (uint16_t)literal->flags, .bits = literal->bits};
    Integer number = is_negated ? integer_negate(expr_integer(db, &node)) : expr_integer(db, &node);
    if (integer_compare(low, number) <= 0 && integer_compare(number, high) <= 0) return value;
    return check_error(checker, value->at, DIAG_LITERAL_RANGE, "%s does not fit: %s",
                       integer_show(db_scratch(db), number).bytes, range);
}

// C gives an enum without a backing type an unsigned one, unless it has a negative member.
bool c_bitfield_is_signed(Db *db, TypeId type) {
    type = type_underlying(db, type);
    bool is_plain_enum = type_kind(db, type) == TYPE_ENUM &&
                         !node_present(node_child(item_root(db, type_of(db, type)->item), ITEM_PARTS + 1));
    if (!is_plain_enum) return scalar_is_signed(type_scalar(db, type));
    for (size_t i = 0; i < type_part_count(db, type); i++) {
        InstanceId member = enum_value(db, type, i);
        Integer value;
        if (member.hash && value_integer(db, member, &value) && value.negative) return true;
    }
    return false;
}
