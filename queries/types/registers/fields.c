// Places the fields of a register, and checks that they fill it exactly.
#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"
#include "queries/types/registers/registers.h"

Integer register_field_mask(RegisterField field) {
    return integer_add(integer_mask(field.offset + field.width), integer_negate(integer_mask(field.offset)));
}

static bool has_modifier(const Node *modifiers, const char *word) {
    FOR_CHILDREN (modifier, modifiers, 0) {
        if (modifier->kind == NODE_MODIFIER && symbol_is(node_child(modifier, 0)->text, word)) return true;
    }
    return false;
}

static RegisterField read_bits(Checker *checker, const Node *written) {
    const Node *bits = written->kind == NODE_WITH_UNIT ? node_child(written, 0) : written;
    RegisterField field = {.width = check_width(checker, node_child(bits, 0), NULL)};
    if (!field.width) return field;
    bool is_flag = written == bits && !node_present(node_child(bits, 0));
    field.type = is_flag ? BOOL : type_integer(scalar_integer(field.width, false));
    if (written != bits) field.type = resolve_quantity(checker, field.type, node_child(written, 1));
    return field;
}

static RegisterField read_field(Checker *checker, const Node *written) {
    Db *db = checker->db;
    if (written->kind == NODE_BITS || (written->kind == NODE_WITH_UNIT && node_child(written, 0)->kind == NODE_BITS)) {
        return read_bits(checker, written);
    }
    TypeId type = resolve_type(checker, written);
    TypeKind kind = type_kind(db, type);
    const Base *base = kind == TYPE_ENUM || kind == TYPE_REGISTER ? declared_base(db, type_of(db, type)->item) : NULL;
    if (base && base->bits) return (RegisterField){.type = type, .width = type_bit_width(db, type)};
    if (!type.hash || (base && !base->type.hash)) return (RegisterField){.type = check_failed(checker, written)->type};
    check_error(checker, written, DIAG_INVALID_REGISTER, "a register's field cannot be `%s`", show(checker, type));
    report_help(db, "it is `bit`, `bit[N]`, an enum backed by `bit[N]`, or another register");
    return (RegisterField){0};
}

static bool has_behaviour(Db *db, const Node *modifiers, RegisterMask mask) {
    static const char *const PREFIXES[][2] = {
        [MASK_READ_ONLY] = {"read-only"},
        [MASK_WRITE_ONLY] = {"write-only"},
        [MASK_READ_EFFECT] = {"read-clear", "read-set"},
        [MASK_WRITE_ONE] = {"write-one-"},
        [MASK_WRITE_ZERO] = {"write-zero-"},
        [MASK_SHADOW] = {"shadow"},
    };
    FOR_CHILDREN (modifier, modifiers, 0) {
        for (size_t i = 0; modifier->kind == NODE_MODIFIER && i < 2 && PREFIXES[mask][i]; i++) {
            if (text_starts_with(db_text(db, node_child(modifier, 0)->text), text_of(PREFIXES[mask][i]))) return true;
        }
    }
    return false;
}

// The fields do not overlap, so adding their masks joins them.
static void add_masks(Checker *checker, RegisterLayout *layout, RegisterField field, const Node *written,
                      bool shadows) {
    Db *db = checker->db;
    const Node *modifiers = node_child(written, 2);
    bool is_nested = type_kind(db, field.type) == TYPE_REGISTER;
    const RegisterLayout *inner = is_nested ? register_layout(db, type_of(db, field.type)->item) : NULL;
    checker->failed |= inner && !inner->fields.count;
    shadows &= !has_modifier(modifiers, "noshadow") && !(node_child(written, 0)->flags & NODE_IS_BLANK);
    for (RegisterMask mask = 0; mask < MASK_COUNT; mask++) {
        Integer bits =
            inner ? integer_multiply(inner->masks[mask], integer_add(integer_mask(field.offset), integer_of(1)))
                  : (Integer){0};
        if (has_behaviour(db, modifiers, mask) || (mask == MASK_SHADOW && shadows)) bits = register_field_mask(field);
        layout->masks[mask] = integer_add(layout->masks[mask], bits);
    }
}

RegisterLayout compute_register_layout(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    const Node *root = item_root(db, key);
    uint64_t total = declared_base(db, key)->bits;
    if (root->kind != ITEM_REGISTER || checker.failed || !total) return (RegisterLayout){0};
    const Node *list = node_child(root, ITEM_PARTS);
    const Node *modifiers = node_child(root, ITEM_PARTS + 1);
    Array(RegisterField) fields = {0};
    uint64_t used = 0;
    FOR_CHILDREN (written, list, 0) {
        RegisterField field = read_field(&checker, node_child(written, 1));
        field.offset = (uint32_t)(has_modifier(modifiers, "msb-first") ? total - used - field.width : used);
        used += field.width;
        PUSH(db, &fields, field);
    }
    if (!checker.failed && used != total) {
        check_error(&checker, node_child(root, ITEM_NAME), DIAG_INVALID_REGISTER,
                    "the fields of this register have %llu bits, not %llu", (unsigned long long)used,
                    (unsigned long long)total);
        if (used < total)
            report_help(db, "name the unused ones `_`, as in `_: bit[%llu]`", (unsigned long long)(total - used));
    }
    RegisterLayout layout = {.big_endian = has_modifier(modifiers, "big-endian"),
                             .little_endian = has_modifier(modifiers, "little-endian")};
    for (size_t i = 0; i < fields.count && !checker.failed; i++) {
        add_masks(&checker, &layout, fields.items[i], node_child(list, i), has_modifier(modifiers, "shadow"));
    }
    if (checker.failed) return (RegisterLayout){0};
    KEEP(db, layout.fields, fields);
    return layout;
}

void register_layout_fingerprint(Fingerprint *sum, const RegisterLayout *layout) {
    fingerprint_add(sum, layout, offsetof(RegisterLayout, fields));
    FINGERPRINT_SPAN(sum, layout->fields);
}
