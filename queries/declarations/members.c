// Impl blocks, and what functions, properties and bindings must be where they stand.
#include "queries/declarations/rules.h"

static ItemId primary_impl(Db *db, ItemId type) {
    ItemList impls = type_impls(db, type);
    FOR_EACH (impl, impls) {
        if (!(item_root(db, *impl)->flags & NODE_EXTENDS)) return *impl;
    }
    return (ItemId){0};
}

void rule_impl(const Declaration *declaration) {
    Db *db = declaration->db;
    ItemId owner = impl_owner(db, declaration->id);
    if (!owner.hash) return;
    Site site = declaration_site(declaration, declaration_part(declaration, 0));
    const char *name = item_spelling(db, owner);
    ItemId primary = primary_impl(db, owner);
    bool extends = declaration->root->flags & NODE_EXTENDS;
    if (extends && declaration->item->parent.hash) {
        report(db, DIAG_INVALID_IMPL, site, "a nested impl is its type's primary block, and cannot say `extends`");
        report_help(db, "write `impl extends %s` at the top level", name);
    } else if (!primary.hash) {
        report(db, DIAG_INVALID_IMPL, site, "`%s` has no primary impl to extend", name);
        report_help(db, "remove `extends` from one of its blocks");
    } else if (!extends && !SAME(primary, declaration->id)) {
        report(db, DIAG_INVALID_IMPL, site, "`%s` already has a primary impl", name);
        report_related(db, item_site(db, primary, node_child(item_root(db, primary), ITEM_PARTS)), "the primary impl");
        report_help(db, "write `impl extends %s` to add members", name);
    }
}

static void check_to_string(const Declaration *declaration) {
    Db *db = declaration->db;
    TypeId result = item_signature(db, declaration->id)->result;
    TypeId wanted = type_core(db, CORE_RESULT,
                              TYPES(type_core(db, CORE_STRING, NO_TYPES), type_core(db, CORE_STRING_ERROR, NO_TYPES)));
    if (!result.hash || SAME(result, wanted)) return;
    report(db, DIAG_TO_STRING_SIGNATURE, declaration_site(declaration, declaration_part(declaration, 1)),
           "`ToString` must return `%s`", type_show(db, wanted));
    report_label(db, "this is `%s`", type_show(db, result));
}

void rule_function(const Declaration *declaration) {
    Db *db = declaration->db;
    ItemId parent = declaration->item->parent;
    if (!parent.hash) return;
    if (symbol_is(declaration->item->name, "ToString")) check_to_string(declaration);
    const Node *generics = node_child(declaration->root, ITEM_GENERICS);
    if (item_of(db, parent)->kind == ITEM_INTERFACE && node_count(generics)) {
        report(db, DIAG_INVALID_MEMBER, declaration_site(declaration, node_child(generics, 0)),
               "a method of an interface cannot have type parameters");
        report_help(db, "make them parameters of the interface");
    }
}

void rule_property(const Declaration *declaration) {
    Db *db = declaration->db;
    const ItemList *accessors = item_children(db, declaration->id);
    FOR_EACH (accessor, *accessors) {
        NodeKind kind = item_of(db, *accessor)->kind;
        ItemId first = property_accessor(db, declaration->id, kind);
        if (SAME(first, *accessor)) continue;
        report(db, DIAG_INVALID_MEMBER, site_of_item(*accessor), "`%s` already has %s",
               item_spelling(db, declaration->id), declaration_describe(db, first));
        report_related(db, site_of_item(first), "the first one");
    }
}

void rule_binding(const Declaration *declaration) {
    Db *db = declaration->db;
    ItemId owner = declaration_owner(declaration);
    if (!owner.hash || binding_is_static(db, declaration->id) || item_of(db, owner)->kind == ITEM_STRUCT) return;
    report(db, DIAG_INVALID_MEMBER, site_of_item(declaration->id),
           "only a struct can store a `let` in each instance, and `%s` is %s", item_spelling(db, owner),
           declaration_describe(db, owner));
    report_help(db, "write `static let` for one value that belongs to the type");
}
