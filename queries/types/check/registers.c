// Register values: their fields as shifts and masks, their literals and their conversions.
#include "queries/types/check/checker.h"

static const RegisterLayout *layout_of(const Checker *checker, TypeId type) {
    return register_layout(checker->db, type_of(checker->db, type)->item);
}

static Draft *operate(Checker *checker, const Node *at, Operator op, Draft *left, Draft *right) {
    return with_flags(with_op(DRAFT(checker, EXPR_ARITHMETIC, at, left->type, left, right), op), EXPR_TRUSTED);
}

static Draft *shift(Checker *checker, const Node *at, Operator op, Draft *bits, uint32_t count) {
    return count ? operate(checker, at, op, bits, draft_integer(checker, at, UINT, integer_of(count))) : bits;
}

static Draft *truncate_to(Checker *checker, const Node *at, Draft *bits, uint32_t width) {
    return with_index(DRAFT(checker, EXPR_TRUNCATE, at, type_integer(scalar_integer(width, false)), bits), width);
}

static Draft *storage_of(Checker *checker, Draft *operand) {
    return draft_retype(checker, operand->at, as_value(checker, operand),
                        type_representation(checker->db, operand->type));
}

Draft *field_from_bits(Checker *checker, const Node *at, Draft *bits, RegisterField field) {
    Draft *value = truncate_to(checker, at, shift(checker, at, OP_SHIFT_RIGHT, bits, field.offset), field.width);
    if (SAME(field.type, BOOL))
        return compare(checker, at, OP_NOT_EQUAL, value, draft_integer(checker, at, value->type, integer_of(0)));
    return draft_retype(checker, at, value, field.type);
}

// A write never truncates and never fails, so a number must be proven to fit.
Draft *field_to_bits(Checker *checker, Draft *value, RegisterField field, TypeId storage) {
    Db *db = checker->db;
    const Node *at = value->at;
    if (draft_failed(value)) return value;
    Draft *bits = NULL;
    if (SAME(field.type, BOOL)) {
        bits = call_instance(checker, at, instance_of_core(db, "_Cast", TYPES(storage, BOOL)), DRAFTS(value));
    } else {
        bits = DRAFT(checker, EXPR_CONVERT, at, storage, storage_of(checker, value), NULL);
        bits = type_number_class(db, field.type) ? with_index(bits, field.width) : with_flags(bits, EXPR_TRUSTED);
    }
    return shift(checker, at, OP_SHIFT_LEFT, bits, field.offset);
}

Draft *register_member(Checker *checker, const Node *at, Draft *place, Symbol name) {
    const RegisterLayout *layout = layout_of(checker, place->type);
    int index = shape_find(shape_of(checker->db, place->type), name);
    if (index < 0) return NULL;
    if (!layout->fields.count) return check_failed(checker, at);
    const BitField *outer = bit_field_of(place);
    BitField *access = ARENA_NEW(db_scratch(checker->db), BitField, 1);
    *access = outer ? *outer : (BitField){.place = place, .whole = place->type};
    access->field.offset += layout->fields.items[index].offset;
    access->field.width = layout->fields.items[index].width;
    access->field.type = layout->fields.items[index].type;
    Draft *bits = access->device.hash ? device_read(checker, at, access) : storage_of(checker, access->place);
    return with_bit_field(checker, field_from_bits(checker, at, bits, access->field), access);
}

const BitField *bit_field_of(const Draft *operand) {
    return (operand->kind == EXPR_TEMPORARY ? operand->children[0] : operand)->bit_field;
}

Draft *with_bit_field(Checker *checker, Draft *value, const BitField *access) {
    checker->reads_bit_fields = true;
    value->bit_field = access;
    return value;
}

bool bit_field_meets(const Checker *checker, const BitField *access, RegisterMask mask) {
    Integer own = register_field_mask(access->field);
    const Integer *other = &layout_of(checker, access->whole)->masks[mask];
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        if (own.magnitude[i] & other->magnitude[i]) return true;
    }
    return false;
}

// Whether a field is read is known only once its tree is whole, as it may have been assigned or looked into instead.
void check_bit_field_reads(Checker *checker, const Draft *draft) {
    const BitField *access = draft->bit_field;
    if (access && !SAME(access->field.type, access->whole) && bit_field_meets(checker, access, MASK_WRITE_ONLY)) {
        check_error(checker, draft->at, DIAG_REGISTER_ACCESS, "this reads a `write-only` field");
    } else if (access && access->device.hash) {
        require_quiet_load(checker, draft->at, access, false);
    }
    // An argument that is borrowed implicitly, to be read, may be a copy.
    bool is_borrowed = draft->kind == EXPR_BORROW && bit_field_of(draft->children[0]) &&
                       (draft->flags & EXPR_MUTABLE || draft->at->kind == NODE_REF);
    if ((is_borrowed || draft->kind == EXPR_LOCAL) && lent_device(checker, draft).hash) {
        report_kept_loan(checker, draft->at);
    } else if (is_borrowed) {
        check_error(checker, draft->at, DIAG_REGISTER_ACCESS, "a register's field cannot be borrowed");
    }
    for (size_t i = 0; i < draft->count; i++) check_bit_field_reads(checker, draft->children[i]);
}

Draft *assign_bit_field(Checker *checker, const Node *at, BitField access, Draft *value) {
    Db *db = checker->db;
    TypeId storage = type_base(db, access.whole);
    if (!SAME(access.field.type, access.whole) && bit_field_meets(checker, &access, MASK_READ_ONLY)) {
        return check_error(checker, at, DIAG_REGISTER_ACCESS, "this writes a `read-only` field");
    }
    Draft *bits = field_to_bits(checker, value, access.field, storage);
    if (access.device.hash) return device_write(checker, at, &access, bits);
    // The value comes first, as computing it may change the register's other fields.
    uint32_t local = hidden_local(checker, at, storage, 0);
    Integer others =
        integer_add(integer_max(type_scalar(db, storage)), integer_negate(register_field_mask(access.field)));
    Draft *kept = operate(checker, at, OP_BIT_AND, storage_of(checker, access.place),
                          draft_integer(checker, at, storage, others));
    Draft *joined = operate(checker, at, OP_BIT_OR, kept, as_value(checker, draft_local(checker, at, local)));
    return DRAFT(checker, EXPR_BLOCK, at, VOID, draft_let(checker, at, local, bits),
                 DRAFT(checker, EXPR_ASSIGN, at, VOID, access.place, draft_retype(checker, at, joined, access.whole)));
}

Draft *check_register_literal(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    const RegisterLayout *layout = layout_of(checker, type);
    if (!layout->fields.count) return check_failed(checker, node);
    name_log_target(checker, node, MENTION_TYPE_SUBJECT, (Site){0}, type);
    TypeId storage = type_base(db, type);
    bool *is_given = ARENA_NEW(db_scratch(db), bool, layout->fields.count);
    Draft *bits = draft_integer(checker, node, storage, integer_of(0));
    FOR_CHILDREN (entry, node, 1) {
        if (entry->kind != NODE_ENTRY)
            return check_error(checker, entry, DIAG_INVALID_LITERAL,
                               "a register's literal names its fields, as in `Name: value`");
        const Node *name = node_child(entry, 0);
        int index = name->flags & NODE_IS_BLANK ? -1 : shape_find(shape_of(db, type), name->text);
        name_log_part(checker, name, type, (size_t)index);
        if (index < 0)
            return check_error(checker, name, DIAG_UNKNOWN_MEMBER, "`%s` has no field `%s`", show(checker, type),
                               spell(checker, name));
        if (is_given[index])
            return check_error(checker, name, DIAG_INVALID_LITERAL, "the field `%s` is given twice",
                               spell(checker, name));
        is_given[index] = true;
        RegisterField field = layout->fields.items[index];
        bits = operate(checker, entry, OP_BIT_OR, bits,
                       field_to_bits(checker, check_value(checker, node_child(entry, 1), field.type), field, storage));
    }
    return draft_retype(checker, node, bits, type);
}

Draft *convert_register(Checker *checker, const Node *node, Draft *value, TypeId target) {
    Db *db = checker->db;
    bool makes = type_kind(db, target) == TYPE_REGISTER;
    const Base *base = declared_base(db, type_of(db, makes ? target : value->type)->item);
    if (!base->bits) return check_failed(checker, node);
    if (!number_is_integer(type_number_class(db, makes ? value->type : target))) return NULL;
    if (!makes) value = truncate_to(checker, node, storage_of(checker, value), base->bits);
    Draft *converted = may_fail(checker, DRAFT(checker, EXPR_CONVERT, node, makes ? base->type : target, value, NULL),
                                CORE_CONVERSION_ERROR);
    return makes ? draft_retype(checker, node, with_index(converted, base->bits), target) : converted;
}
