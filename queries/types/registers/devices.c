// Bindings that `@address` places over a device's register.
#include "queries/types/check/checker.h"
#include "queries/types/registers/registers.h"

static uint64_t register_size(Db *db, TypeId type) {
    return scalar_bits(type_scalar(db, type)) / 8;
}

static bool says_alias(const Node *attribute) {
    return node_count(attribute) == 3 && node_child(attribute, 2)->kind == NODE_NAME &&
           symbol_is(node_child(attribute, 2)->text, "alias");
}

static bool read_address(Checker *checker, const Node *attribute, TypeId type, uint64_t *address) {
    Db *db = checker->db;
    if (node_count(attribute) != 2 && !says_alias(attribute)) {
        return !check_error(checker, attribute, DIAG_INVALID_ADDRESS,
                            "this is written `@address(where)` or `@address(where, alias)`");
    }
    const Node *written = node_child(attribute, 1);
    if (written->kind == NODE_NAME || written->kind == NODE_MEMBER) {
        const FileName *found = written->kind == NODE_NAME
                                    ? file_lookup(db, (FileNameKey){item_of(db, checker->item)->file, written->text})
                                    : NULL;
        bool is_endpoint = !found || (found->items.count && item_of(db, found->items.items[0])->kind == ITEM_HARDWARE);
        if (is_endpoint) return !check_gap(checker, written, "binding a `hardware` endpoint");
        if (!found->items.count)
            return !check_error(checker, written, DIAG_UNKNOWN_ENDPOINT, "there is no endpoint `%s`",
                                spell(checker, written));
    }
    if (written->kind != NODE_INTEGER) {
        return !check_error(checker, written, DIAG_INVALID_ADDRESS,
                            "an address is an integer literal or an endpoint, and is never computed");
    }
    Integer value = integer_parse(db_text(db, written->text));
    uint64_t size = register_size(db, type);
    uint64_t alignment = size < db->platform->scalar_alignment ? size : db->platform->scalar_alignment;
    *address = value.magnitude[0];
    if (!integer_fits(integer_add(value, integer_of_unsigned(size - 1)), type_scalar(db, UINT))) {
        return !check_error(checker, written, DIAG_INVALID_ADDRESS, "this address does not fit the target's %u bits",
                            db->platform->pointer_bits);
    }
    return *address % alignment == 0 ||
           !check_error(checker, written, DIAG_INVALID_ADDRESS, "`%s` needs an address that is a multiple of %llu",
                        show(checker, type), (unsigned long long)alignment);
}

static InstanceId make_shadow(Checker *outer, const Node *at, TypeId type) {
    Db *db = outer->db;
    Checker checker = checker_for_required(outer);
    TypeId state = type_declared(db, core_item(db, "_Shadow"), TYPES(type_base(db, type)));
    return finish_required(&checker, default_value(&checker, at, state), at, REQUIRED_MUTABLE_STATIC,
                           db_symbol(db, TEXT("shadow")));
}

Device compute_binding_device(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    const Node *attribute = item_attribute(db, key, "address");
    const Node *root = item_root(db, key);
    if (!attribute || checker.failed) return (Device){0};
    bool is_typed = node_present(node_child(root, ITEM_PARTS));
    Device device = {.type = is_typed ? *binding_type(db, key) : NO_HINT};
    if (is_typed && !device.type.hash) return device;
    if (item_of(db, key)->parent.hash || root->flags & NODE_HAS_BODY || type_kind(db, device.type) != TYPE_REGISTER) {
        check_error(&checker, attribute, DIAG_INVALID_ADDRESS,
                    "`@address` stands on a module-level `let` with a register type and no value");
        return (Device){0};
    }
    const RegisterLayout *layout = register_layout(db, type_of(db, device.type)->item);
    if (!layout->fields.count || !read_address(&checker, attribute, device.type, &device.address)) return (Device){0};
    if (integer_magnitude_bits(layout->masks[MASK_SHADOW]))
        device.shadow = make_shadow(&checker, attribute, device.type);
    return device;
}

bool compute_device_is_exclusive(Db *db, ItemId key) {
    const Device *device = binding_device(db, key);
    if (!device->type.hash || says_alias(item_attribute(db, key, "address"))) return true;
    const ModuleIndex *index = module_index(db, module_of_item(db, key));
    uint64_t order = 0;
    FOR_EACH (entry, *index) order = SAME(entry->item, key) ? entry->order : order;
    FOR_EACH (entry, *index) {
        if (entry->order >= order || item_of(db, entry->item)->kind != ITEM_BINDING ||
            !item_attribute(db, entry->item, "address"))
            continue;
        const Device *other = binding_device(db, entry->item);
        if (!other->type.hash || says_alias(item_attribute(db, entry->item, "address"))) continue;
        if (device->address - other->address >= register_size(db, other->type) &&
            other->address - device->address >= register_size(db, device->type))
            continue;
        report(db, DIAG_INVALID_ADDRESS, item_site(db, key, item_attribute(db, key, "address")), "`%s` overlaps `%s`",
               item_spelling(db, key), item_spelling(db, entry->item));
        report_related(db, site_of_item(entry->item), "bound here");
        report_help(db, "if that is meant, write `@address(where, alias)`");
        return false;
    }
    return true;
}
