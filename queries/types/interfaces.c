// Declared conformance, inherited requirements, and the members that meet them.
#include "queries/types/check/checker.h"

TypeList compute_declared_interfaces(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    const Node *list =
        node_child(item_root(db, key), item_of(db, key)->kind == ITEM_IMPL ? ITEM_PARTS + 1 : ITEM_PARTS);
    TypeArray interfaces = {0};
    FOR_CHILDREN (written, list, 0) PUSH(db, &interfaces, resolve_interface(&checker, written));
    TypeList result;
    KEEP(db, result, interfaces);
    return result;
}

static void add_inherited(Db *db, TypeArray *all, TypeList written, TypeList arguments) {
    FOR_EACH (each, written) {
        TypeId interface = type_substitute(db, *each, arguments);
        if (!interface.hash || type_of(db, interface)->depth > TYPE_NESTING_LIMIT) continue;
        const TypeList *inherited = type_interfaces(db, interface);
        FOR_EACH (candidate, *inherited) {
            bool is_new = true;
            FOR_EACH (known, *all) is_new &= !SAME(*known, *candidate);
            if (is_new) PUSH(db, all, *candidate);
        }
    }
}

TypeList compute_type_interfaces(Db *db, TypeId key) {
    const Type *type = type_of(db, key);
    TypeArray all = {0};
    if (type->kind == TYPE_PARAMETER) {
        add_inherited(db, &all, parameter_constraints(db, key)->interfaces, NO_TYPES);
    } else if (type->kind == TYPE_INTERFACE) {
        PUSH(db, &all, key);
        add_inherited(db, &all, *declared_interfaces(db, type->item), type_arguments(db, key));
    } else if (type->kind >= TYPE_STRUCT && type->kind <= TYPE_REGISTER) {
        ItemList impls = type_impls(db, type->item);
        FOR_EACH (impl, impls) add_inherited(db, &all, *declared_interfaces(db, *impl), type_arguments(db, key));
    }
    TypeList result;
    KEEP(db, result, all);
    return result;
}

bool type_conforms(Db *db, TypeId type, TypeId interface) {
    const TypeList *all = type_interfaces(db, type);
    FOR_EACH (each, *all) {
        if (SAME(*each, interface)) return true;
    }
    return false;
}

static bool same_parameters(Db *db, Member left, Member right) {
    const Signature *one = item_signature(db, left.item);
    const Signature *other = item_signature(db, right.item);
    if (one->parameters.count != other->parameters.count || !one->receiver.hash != !other->receiver.hash) return false;
    for (size_t i = 0; i < one->parameters.count; i++) {
        TypeId type = type_substitute(db, one->parameters.items[i].type, left.arguments);
        if (!SAME(type, type_substitute(db, other->parameters.items[i].type, right.arguments))) return false;
    }
    return true;
}

// Requirements that two interfaces both state are one.
static bool is_restated(Db *db, const Members *members, Member member) {
    FOR_EACH (known, *members) {
        if (item_of(db, member.item)->kind == ITEM_FUNCTION && item_of(db, known->item)->kind == ITEM_FUNCTION &&
            same_parameters(db, *known, member)) {
            return true;
        }
    }
    return false;
}

Members requirements_find(Db *db, TypeId type, Symbol name) {
    Members members = {0};
    const TypeList *interfaces = type_interfaces(db, type);
    FOR_EACH (interface, *interfaces) {
        const ItemList *found = module_lookup(db, members_key(db, *interface, name));
        FOR_EACH (item, *found) {
            if (!SAME(item_of(db, *item)->parent, type_of(db, *interface)->item)) continue;
            TypeArray arguments = {0};
            FOR_EACH (argument, type_arguments(db, *interface)) PUSH(db, &arguments, *argument);
            if (!item_is_type(db, *item)) PUSH(db, &arguments, type);
            Member member = {*item, {arguments.items, arguments.count}};
            if (!is_restated(db, &members, member)) PUSH(db, &members, member);
        }
    }
    return members;
}

InstanceId requirement_implementation(Db *db, InstanceId requirement) {
    Member wanted = {instance_of(db, requirement)->item, instance_arguments(db, requirement)};
    const Item *item = item_of(db, wanted.item);
    bool is_accessor = item->kind != ITEM_FUNCTION;
    Symbol name = is_accessor ? item_of(db, item->parent)->name : item->name;
    Members members = members_find(db, wanted.arguments.items[wanted.arguments.count - 1], name, false);
    FOR_EACH (found, members) {
        Member member = *found;
        if (item_of(db, member.item)->kind != (is_accessor ? ITEM_PROPERTY : ITEM_FUNCTION)) continue;
        if (is_accessor) member.item = property_accessor(db, member.item, item->kind);
        if (!member.item.hash || item_generics(db, member.item)->parameters.count != member.arguments.count) continue;
        TypeId result = type_substitute(db, item_signature(db, member.item)->result, member.arguments);
        if (!SAME(result, type_substitute(db, item_signature(db, wanted.item)->result, wanted.arguments))) continue;
        if (same_parameters(db, wanted, member)) return instance_of_item(db, member.item, member.arguments);
    }
    return (InstanceId){0};
}
