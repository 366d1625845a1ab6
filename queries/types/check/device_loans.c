// An `@address` binding as a receiver, or lent to a reference parameter. The callee is checked again with the binding
// in that place, and is passed a value that it never looks at. So each access is as if the binding were named.
#include "queries/ownership/ownership.h"
#include "queries/types/check/checker.h"

static ItemId whole_device(const Draft *operand) {
    const BitField *access = bit_field_of(operand);
    return access && SAME(access->field.type, access->whole) ? access->device : (ItemId){0};
}

ItemId lent_device(const Checker *checker, const Draft *operand) {
    while (operand->kind == EXPR_BORROW || operand->kind == EXPR_DEREFERENCE) operand = operand->children[0];
    if (operand->kind == EXPR_LOCAL) return (ItemId){map_get(&checker->lent_devices, operand->index)};
    return whole_device(operand);
}

Draft *through_loan(Checker *checker, const Node *at, const Draft *reference) {
    ItemId device = reference->kind == EXPR_LOCAL ? lent_device(checker, reference) : (ItemId){0};
    return device.hash ? check_device(checker, at, device) : NULL;
}

Draft *report_kept_loan(Checker *checker, const Node *at) {
    Draft *failed = check_gap(checker, at, "keeping a reference to an `@address` binding");
    report_help(checker->db, "it can be the argument for a function's `ref` or `ref mut` of its register type");
    return failed;
}

// `position` is as in instance_devices.
static InstanceId with_device(Db *db, InstanceId callee, size_t position, ItemId device) {
    ItemList earlier = instance_devices(db, callee);
    ItemId *devices = ARENA_NEW(db_scratch(db), ItemId, position + 1);
    for (size_t i = 0; i < earlier.count; i++) devices[i] = earlier.items[i];
    devices[position] = device;
    Instance head = *instance_of(db, callee);
    head.expression = db_intern(db, devices, (position + 1) * sizeof *devices);
    return instance_make(db, head, instance_arguments(db, callee));
}

static Draft *stand_in(Checker *checker, const Node *at, ItemId device) {
    return as_place(checker, draft_leaf(checker, EXPR_DEFAULT, at, binding_device(checker->db, device)->type));
}

static InstanceId bind_receiver(Checker *checker, InstanceId method, Draft **receiver) {
    Db *db = checker->db;
    if (!*receiver || !bit_field_of(*receiver) || item_in_library(db, instance_of(db, method)->item)) return method;
    ItemId device = whole_device(*receiver);
    if (device.hash) {
        *receiver = stand_in(checker, (*receiver)->at, device);
        return with_device(db, method, 0, device);
    }
    if (receiver_is_mutable(db, instance_of(db, method)->item)) {
        check_error(checker, (*receiver)->at, DIAG_REGISTER_ACCESS,
                    "this method changes its receiver, and a register's field cannot be borrowed");
    }
    return method;
}

static InstanceId bind_argument(Checker *checker, InstanceId callee, size_t index, Argument *argument) {
    Db *db = checker->db;
    ItemId device = argument->operand ? lent_device(checker, argument->operand) : (ItemId){0};
    ItemId item = instance_of(db, callee)->item;
    if (!device.hash || index >= item_signature(db, item)->parameters.count) return callee;
    TypeId declared = item_signature(db, item)->parameters.items[index].type;
    TypeId wanted = type_substitute(db, declared, instance_arguments(db, callee));
    if (type_kind(db, wanted) != TYPE_REFERENCE ||
        !SAME(type_argument(db, wanted, 0), binding_device(db, device)->type))
        return callee;
    TypeId given = argument->operand->type;
    bool is_mutable = type_is_mutable(db, wanted);
    if (is_mutable && type_kind(db, given) == TYPE_REFERENCE && !type_is_mutable(db, given)) return callee;
    if (type_is_generic(db, declared) || !(item_root(db, item)->flags & NODE_HAS_BODY) ||
        item_signature(db, item)->flags & SIGNATURE_REQUIREMENT) {
        // It knows no register, and so reads a copy.
        if (!is_mutable) argument->operand = check_device(checker, argument->node, device);
        return callee;
    }
    bool is_allowed = !is_mutable || require_writable(checker, argument->node, device);
    argument->operand = draft_borrow(checker, stand_in(checker, argument->node, device), is_mutable);
    return is_allowed ? with_device(db, callee, 1 + index, device) : callee;
}

InstanceId bind_to_devices(Checker *checker, InstanceId callee, Draft **receiver, Argument *arguments, size_t count) {
    if (!callee.hash || !checker->reads_bit_fields) return callee;
    InstanceId bound = bind_receiver(checker, callee, receiver);
    for (size_t i = 0; i < count; i++) bound = bind_argument(checker, bound, i, &arguments[i]);
    if (!SAME(bound, callee))
        report_adopt(checker->db, checked_body_ref(checker->db, instance_definition(checker->db, bound)));
    return bound;
}

void receive_device(Checker *checker, size_t index, uint32_t local) {
    if (1 + index >= checker->devices.count || !checker->devices.items[1 + index].hash) return;
    *map_slot(db_scratch(checker->db), &checker->lent_devices, local) = checker->devices.items[1 + index].hash;
    checker->reads_bit_fields = true;
}
