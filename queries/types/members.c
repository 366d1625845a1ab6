// Impl blocks, and finding the members that they give a type.
#include "queries/types/check/checker.h"

bool impl_is_for_unit(Db *db, ItemId impl) {
    return text_ends_with(db_text(db, item_of(db, impl)->path), TEXT(">"));
}

bool impl_is_pattern(Db *db, ItemId impl) {
    if (!item_in_library(db, impl) || impl_is_for_unit(db, impl)) return false;
    return node_count(node_child(item_root(db, impl), ITEM_GENERICS)) || !impl_owner(db, impl).hash;
}

ItemId impl_owner(Db *db, ItemId impl) {
    Text path = db_text(db, item_of(db, impl)->path);
    const char *dot = memrchr(path.bytes, '.', path.size);
    size_t name_start = dot ? (size_t)(dot - path.bytes) + 1 : 0;
    NameKey key = {module_of_item(db, impl), db_symbol(db, (Text){path.bytes, dot ? name_start - 1 : 0}),
                   db_symbol(db, (Text){path.bytes + name_start, path.size - name_start})};
    const ItemList *found = module_lookup(db, key);
    FOR_EACH (item, *found) {
        if (item_is_type(db, *item) && item_of(db, *item)->kind != ITEM_INTERFACE) return *item;
    }
    return (ItemId){0};
}

ItemList type_impls(Db *db, ItemId type) {
    return *module_lookup(db, (NameKey){.module = module_of_item(db, type), .owner = item_of(db, type)->path});
}

// `impl Shelf[T]` repeats the type's own parameters.
static void check_repeated_parameters(Checker *checker, const Node *target, ItemId owner) {
    const Generics *generics = item_generics(checker->db, owner);
    size_t own = generics->parameters.count - generics->inherited;
    bool matches =
        own == (target->kind == NODE_INDEX ? node_count(target) - 1 : 0) && (own || target->kind != NODE_INDEX);
    for (size_t i = 0; matches && i < own; i++) {
        const Node *written = node_child(target, i + 1);
        matches =
            written->kind == NODE_NAME && SAME(written->text, generics->parameters.items[generics->inherited + i].name);
    }
    if (matches) return;
    TypeId type = type_declared(checker->db, owner, generics_identity(checker->db, owner));
    check_error(checker, target, DIAG_TYPE_ARGUMENTS, "an impl repeats its type's own parameters: `impl %s`",
                type_show(checker->db, type));
    report_related(checker->db, site_of_item(owner), "the type is declared here");
}

TypeId compute_impl_target(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    const Node *target = node_child(item_root(db, key), ITEM_PARTS);
    if (!node_present(target) || checker.failed) return (TypeId){0};
    if (impl_is_for_unit(db, key)) {
        if (!unit_of_impl(db, key).hash)
            check_error(&checker, target, DIAG_INVALID_UNIT,
                        "an impl of a unit stands in the module that declares the unit");
        return (TypeId){0};
    }
    if (impl_is_pattern(db, key)) return resolve_type(&checker, target);
    if (node_count(node_child(item_root(db, key), ITEM_GENERICS))) {
        return check_error(&checker, target, DIAG_TYPE_ARGUMENTS, "an impl has no generic parameters but its type's")
            ->type;
    }
    ItemId owner = impl_owner(db, key);
    if (owner.hash) {
        check_repeated_parameters(&checker, target, owner);
        return type_declared(db, owner, generics_identity(db, owner));
    }
    TypeId type = resolve_type(&checker, target);
    if (!type.hash) return type;
    check_error(&checker, target, DIAG_INVALID_TYPE, "`%s` cannot have an impl here", type_show(db, type));
    report_note(db, "an impl is for a struct, union, enum, named type or register that its own module declares");
    return (TypeId){0};
}

// The arguments of an impl's parameters for `type`, if the impl applies to it.
static bool bind_impl(Db *db, ItemId impl, TypeId type, TypeList *arguments) {
    if (!impl_is_pattern(db, impl)) {
        *arguments = type_arguments(db, type);
        return SAME(impl_owner(db, impl), type_of(db, type)->item) && impl_target(db, impl)->hash;
    }
    TypeId target = *impl_target(db, impl);
    if (type_kind(db, target) == TYPE_SLICE && !type_is_mutable(db, target))
        type = type_slice(db, type_argument(db, type, 0), false);
    size_t count = item_generics(db, impl)->parameters.count;
    TypeId *bindings = ARENA_NEW(db_scratch(db), TypeId, count);
    *arguments = (TypeList){bindings, count};
    if (!type_match(db, target, type, bindings)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!bindings[i].hash || constraint_violation(db, impl, *arguments, i)) return false;
    }
    return true;
}

static bool is_universal(Db *db, ItemId impl) {
    TypeId target = *impl_target(db, impl);
    return type_kind(db, target) == TYPE_PARAMETER && !parameter_constraints(db, target)->bounds;
}

static Members members_under(Db *db, NameKey key, TypeId type, bool universal) {
    Members members = {0};
    const ItemList *found = module_lookup(db, key);
    FOR_EACH (item, *found) {
        ItemId impl = item_of(db, *item)->parent;
        TypeList arguments;
        if (item_of(db, impl)->kind != ITEM_IMPL || is_universal(db, impl) != universal) continue;
        if (bind_impl(db, impl, type, &arguments)) PUSH(db, &members, (Member){*item, arguments});
    }
    return members;
}

NameKey members_key(Db *db, TypeId id, Symbol name) {
    const Type *type = type_of(db, id);
    const char *owner = "*";
    switch (type->kind) {
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_ENUM:
    case TYPE_NAMED:
    case TYPE_REGISTER:
    case TYPE_INTERFACE: return (NameKey){module_of_item(db, type->item), item_of(db, type->item)->path, name};
    case TYPE_ARRAY: owner = "[N]"; break;
    case TYPE_SLICE: owner = "[]"; break;
    case TYPE_POINTER: owner = "RawPtr"; break;
    default:
        if (type->kind <= TYPE_FLOAT) owner = primitive_spelling(type->kind);
    }
    return (NameKey){module_core(db), db_symbol(db, text_of(owner)), name};
}

MemberList compute_type_members(Db *db, MemberKey key) {
    TypeKind kind = type_kind(db, key.type);
    NameKey any = {module_core(db), db_symbol(db, TEXT("*")), key.name};
    bool is_abstract = kind == TYPE_PARAMETER || kind == TYPE_INTERFACE;
    Members members = is_abstract ? requirements_find(db, key.type, key.name)
                                  : members_under(db, members_key(db, key.type, key.name), key.type, false);
    if (!members.count) members = members_under(db, any, key.type, false);
    if (!members.count && key.universal) members = members_under(db, any, key.type, true);
    Array(InstanceId) found = {0};
    FOR_EACH (member, members) PUSH(db, &found, instance_of_item(db, member->item, member->arguments));
    MemberList list;
    KEEP(db, list, found);
    return list;
}

Members members_find(Db *db, TypeId type, Symbol name, bool universal) {
    Members members = {0};
    if (!type.hash) return members;
    const MemberList *found = type_members(db, (MemberKey){type, name, universal});
    FOR_EACH (member, *found)
        PUSH(db, &members, (Member){instance_of(db, *member)->item, instance_arguments(db, *member)});
    return members;
}

ItemId property_accessor(Db *db, ItemId property, NodeKind kind) {
    const ItemList *accessors = item_children(db, property);
    FOR_EACH (accessor, *accessors) {
        if (item_of(db, *accessor)->kind == kind) return *accessor;
    }
    return (ItemId){0};
}

InstanceId member_instance(Db *db, TypeId type, const char *name, TypeList own) {
    Members members = members_find(db, type, db_symbol(db, text_of(name)), true);
    if (!members.count) INVARIANT_FAIL(db_format(db, "the library gives `%s` no `%s`", type_show(db, type), name));
    // Of overloads, such as those of ToString, the one with the fewest parameters.
    Member member = members.items[0];
    FOR_EACH (other, members) {
        if (item_signature(db, other->item)->parameters.count < item_signature(db, member.item)->parameters.count)
            member = *other;
    }
    if (item_of(db, member.item)->kind == ITEM_PROPERTY) member.item = property_accessor(db, member.item, ITEM_GETTER);
    TypeArray arguments = {0};
    FOR_EACH (argument, member.arguments) PUSH(db, &arguments, *argument);
    FOR_EACH (argument, own) PUSH(db, &arguments, *argument);
    return instance_of_item(db, member.item, (TypeList){arguments.items, arguments.count});
}
