// Accesses to `@address` bindings, as calls of the library's volatile operations, and the reserved members of
// registers.
#include "queries/types/check/checker.h"

// Calls one of the library's `_Device...` functions, which all start with the same description of the binding.
static Draft *call_device(Checker *checker, const Node *at, ItemId binding, const char *name, size_t count,
                          Draft *const *rest) {
    Db *db = checker->db;
    const Device *device = binding_device(db, binding);
    const RegisterLayout *layout = register_layout(db, type_of(db, device->type)->item);
    TypeId storage = type_base(db, device->type);
    const char *effect = db_format(db, "access to the device register `%s`", item_spelling(db, binding));
    Draft *description = draft_string(checker, at, db_symbol(db, text_of(effect)));
    Drafts values = {0};
    if (strncmp(name, "_Shadow", strlen("_Shadow")) == 0) {
        Draft *shadow = draft_leaf(checker, EXPR_STATIC, at, body_of(db, device->shadow).result);
        shadow->instance = device->shadow;
        PUSH(db, &values, draft_borrow(checker, shadow, true));
    }
    PUSH(db, &values, draft_integer(checker, at, UINT, integer_of_unsigned(device->address)));
    PUSH(db, &values,
         draft_integer(checker, at, BOOL,
                       integer_of(db->platform->big_endian ? layout->little_endian : layout->big_endian)));
    for (size_t i = 0; i < count; i++) PUSH(db, &values, rest[i]);
    Draft *call = call_instance(checker, at, instance_of_core(db, name, TYPES(storage)), values.count, values.items);
    return DRAFT(checker, EXPR_BLOCK, at, call->type,
                 call_instance(checker, at, instance_of_core(db, "_Forbid", NO_TYPES), DRAFTS(description)), call);
}

static Draft *mask_of(Checker *checker, const Node *at, TypeId whole, Integer mask) {
    return draft_integer(checker, at, type_base(checker->db, whole), mask);
}

static Draft *behaviour_mask(Checker *checker, const Node *at, TypeId whole, RegisterMask mask) {
    return mask_of(checker, at, whole, register_layout(checker->db, type_of(checker->db, whole)->item)->masks[mask]);
}

static bool is_whole(const BitField *access) {
    return SAME(access->field.type, access->whole);
}

Draft *device_read(Checker *checker, const Node *at, const BitField *access) {
    if (!bit_field_meets(checker, access, MASK_SHADOW))
        return call_device(checker, at, access->device, "_DeviceRead", 0, NULL);
    if (is_whole(access)) return call_device(checker, at, access->device, "_ShadowRefresh", 0, NULL);
    return call_device(checker, at, access->device, "_ShadowRead",
                       DRAFTS(mask_of(checker, at, access->whole, register_field_mask(access->field))));
}

void require_quiet_load(Checker *checker, const Node *at, const BitField *access, bool is_write) {
    Integer effects = register_layout(checker->db, type_of(checker->db, access->whole)->item)->masks[MASK_READ_EFFECT];
    Integer own = is_write ? (Integer){0} : register_field_mask(access->field);
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        if (!(effects.magnitude[i] & ~own.magnitude[i])) continue;
        check_error(checker, at, DIAG_REGISTER_ACCESS,
                    "the load that this needs would disturb a `read-clear` or `read-set` field");
        report_help(checker->db, "use `Read()` and `Write(value)`, which access the whole register once");
        return;
    }
}

bool require_writable(Checker *checker, const Node *at, ItemId binding) {
    if (item_root(checker->db, binding)->flags & NODE_MUTABLE) return true;
    check_error(checker, at, DIAG_REGISTER_ACCESS, "`%s` is read-only", item_spelling(checker->db, binding));
    report_related(checker->db, site_of_item(binding), "declare it with `let mut` to write to it");
    return false;
}

Draft *device_write(Checker *checker, const Node *at, const BitField *access, Draft *bits) {
    if (!require_writable(checker, at, access->device)) return check_failed(checker, at);
    bool is_shadowed = bit_field_meets(checker, access, MASK_SHADOW);
    if (is_whole(access))
        return call_device(checker, at, access->device, is_shadowed ? "_ShadowOverwrite" : "_DeviceWrite",
                           DRAFTS(bits));
    Draft *mask = mask_of(checker, at, access->whole, register_field_mask(access->field));
    if (is_shadowed) return call_device(checker, at, access->device, "_ShadowAssign", DRAFTS(mask, bits));
    require_quiet_load(checker, at, access, true);
    return call_device(checker, at, access->device, "_DeviceUpdate",
                       DRAFTS(mask, bits, behaviour_mask(checker, at, access->whole, MASK_WRITE_ONE),
                              behaviour_mask(checker, at, access->whole, MASK_WRITE_ZERO)));
}

Draft *check_device(Checker *checker, const Node *at, ItemId binding) {
    const Device *device = binding_device(checker->db, binding);
    if (!device->type.hash) return check_failed(checker, at);
    BitField *access = ARENA_NEW(db_scratch(checker->db), BitField, 1);
    *access = (BitField){
        .device = binding,
        .whole = device->type,
        .field = {device->type, 0, declared_base(checker->db, type_of(checker->db, device->type)->item)->bits}};
    return with_bit_field(checker, draft_retype(checker, at, device_read(checker, at, access), device->type), access);
}

bool is_register_word(Symbol name) {
    return symbol_is(name, "Read") || symbol_is(name, "Write") || symbol_is(name, "IsShadowKnown");
}

// `Type.Field.Inner`, as a field of the whole register. Its type is none after an error.
static RegisterField field_named(Checker *checker, const Node *path, TypeId whole) {
    Db *db = checker->db;
    if (path->kind == NODE_MEMBER && node_child(path, 1)->kind == NODE_NAME) {
        const Node *subject = node_child(path, 0);
        const Node *last = subject->kind == NODE_MEMBER ? node_child(subject, 1) : subject;
        bool starts_here = last->kind == NODE_NAME && SAME(last->text, item_of(db, type_of(db, whole)->item)->name) &&
                           SAME(resolve_type(checker, subject), whole);
        RegisterField outer = starts_here ? (RegisterField){.type = whole} : field_named(checker, subject, whole);
        if (!outer.type.hash) return outer;
        int index = type_kind(db, outer.type) == TYPE_REGISTER
                        ? shape_find(shape_of(db, outer.type), node_child(path, 1)->text)
                        : -1;
        if (index >= 0) {
            name_log_part(checker, node_child(path, 1), outer.type, (size_t)index);
            RegisterField field = register_layout(db, type_of(db, outer.type)->item)->fields.items[index];
            field.offset += outer.offset;
            return field;
        }
    }
    check_error(checker, path, DIAG_INVALID_CALL, "`IsShadowKnown` takes a field of `%s`, written from the type on",
                show(checker, whole));
    return (RegisterField){0};
}

static Draft *check_shadow_known(Checker *checker, const Node *node, TypeId type, ItemId binding) {
    BitField access = {.whole = type, .field = field_named(checker, node_child(node, 1), type)};
    if (!access.field.type.hash) return check_failed(checker, node);
    if (!binding.hash || !bit_field_meets(checker, &access, MASK_SHADOW))
        return draft_integer(checker, node, BOOL, integer_of(!binding.hash));
    return call_device(checker, node, binding, "_ShadowIsKnown",
                       DRAFTS(mask_of(checker, node, type, register_field_mask(access.field))));
}

static Draft *commit_shadow(Checker *checker, const Node *node, const BitField *access) {
    if (!access || !access->device.hash || !bit_field_meets(checker, access, MASK_SHADOW))
        return draft_leaf(checker, EXPR_BLOCK, node, VOID);
    if (!require_writable(checker, node, access->device)) return check_failed(checker, node);
    return call_device(checker, node, access->device, "_ShadowCommit",
                       DRAFTS(behaviour_mask(checker, node, access->whole, MASK_WRITE_ONE),
                              behaviour_mask(checker, node, access->whole, MASK_WRITE_ZERO)));
}

Draft *check_register_call(Checker *checker, const Node *node, Draft *place, Symbol word) {
    const BitField *access = bit_field_of(place);
    size_t count = node_count(node) - 1;
    if (!register_layout(checker->db, type_of(checker->db, place->type)->item)->fields.count)
        return check_failed(checker, node);
    if (symbol_is(word, "Read") && !count) return access ? place->children[0] : as_value(checker, place);
    if (symbol_is(word, "IsShadowKnown") && count == 1)
        return check_shadow_known(checker, node, place->type,
                                  access && is_whole(access) ? access->device : (ItemId){0});
    if (!symbol_is(word, "Write") || count > 1) {
        return check_error(checker, node, DIAG_ARGUMENT_COUNT,
                           "a register has `Read()`, `Write()`, `Write(value)` and `IsShadowKnown(Type.Field)`");
    }
    if (!count) return commit_shadow(checker, node, access);
    Draft *value = check_value(checker, node_child(node, 1), place->type);
    return access ? assign_bit_field(checker, node, *access, value)
                  : DRAFT(checker, EXPR_ASSIGN, node, VOID, place, value);
}
