// The names that one declaration introduces: its own, and those of its type parameters, parameters and parts.
#include "queries/declarations/names/confusables.h"
#include "queries/declarations/rules.h"
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"

#include <utf8proc.h>

bool name_suits_type(Db *db, Symbol name) {
    const char *letters = db_spelling(db, name);
    letters += strspn(letters, "_");
    utf8proc_int32_t first = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)letters, -1, &first);
    utf8proc_category_t category = utf8proc_category(first);
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT;
}

static void require_upper_case(Db *db, Symbol name, Site site, const char *what) {
    if (name_suits_type(db, name)) return;
    report(db, DIAG_TYPE_NAME_CASE, site, "the name of %s must start with an upper-case letter", what);
    report_label(db, "`%s` does not", db_spelling(db, name));
}

// What the name means outside the declaration; no item if it is free. Core's names may be reused.
static Site find_outer(const Declaration *declaration, Symbol name) {
    Db *db = declaration->db;
    const Generics *generics = item_generics(db, declaration->id);
    for (size_t i = 0; i < generics->inherited; i++) {
        const GenericParameter *parameter = &generics->parameters.items[i];
        if (SAME(parameter->name, name)) return (Site){type_of(db, parameter->type)->item, parameter->node};
    }
    const FileName *outer = file_lookup(db, (FileNameKey){declaration->item->file, name});
    if (outer->import.item.hash) return site_of_item(outer->import.item);
    bool is_visible =
        outer->items.count && !outer->from_core && name_is_accessible(db, outer->items.items[0], declaration->id);
    return is_visible ? site_of_item(outer->items.items[0]) : (Site){0};
}

static Site find_nested_type(const Declaration *declaration, Symbol name) {
    Db *db = declaration->db;
    if (!declaration->item->parent.hash) return (Site){0};
    NameKey key = {module_of_item(db, declaration->id), item_of(db, declaration->item->parent)->path, name};
    const ItemList *members = module_lookup(db, key);
    return members->count && item_is_type(db, members->items[0]) ? site_of_item(members->items[0]) : (Site){0};
}

static void refuse_shadowing(Db *db, Symbol name, Site site, Site shadowed) {
    if (!shadowed.item.hash) return;
    report(db, DIAG_SHADOWING, site, "`%s` is already declared", db_spelling(db, name));
    report_label(db, "Sec does not allow shadowing");
    report_related(db, shadowed, "the first `%s`", db_spelling(db, name));
}

static void check_generics(const Declaration *declaration) {
    Db *db = declaration->db;
    Namespace scope = {0};
    FOR_CHILDREN (generic, node_child(declaration->root, ITEM_GENERICS), 0) {
        Symbol name = node_child(generic, 0)->text;
        Site site = declaration_site(declaration, node_child(generic, 0));
        require_upper_case(db, name, site, "a type parameter");
        namespace_declare(db, &scope, name, site);
        Site shadowed = find_outer(declaration, name);
        refuse_shadowing(db, name, site, shadowed.item.hash ? shadowed : find_nested_type(declaration, name));
    }
}

// Every type has `SizeOf`, and every value `Ptr`.
static void refuse_universal_member(Db *db, Symbol name, Site site, bool is_on_values) {
    if (!symbol_is(name, "SizeOf") && !(is_on_values && symbol_is(name, "Ptr"))) return;
    report(db, DIAG_BUILT_IN_NAME, site, "`%s` is built in and cannot be declared as a member", db_spelling(db, name));
}

// A member with the very name of a part reports that itself.
static void find_members_like_parts(const Declaration *declaration, const Namespace *parts) {
    Db *db = declaration->db;
    ItemList impls = type_impls(db, declaration->id);
    FOR_EACH (impl, impls) {
        const ItemList *members = item_children(db, *impl);
        FOR_EACH (member, *members) {
            Symbol name = item_of(db, *member)->name;
            const DeclaredName *part = name.hash ? namespace_find_alike(db, parts, name) : NULL;
            if (part && !SAME(part->name, name))
                report_confusable(db, name, site_of_item(*member), part->name, part->site);
        }
    }
}

// Parameters, fields, variants or enum members.
static void check_list(const Declaration *declaration, const Node *list, bool are_members) {
    Namespace scope = {0};
    FOR_CHILDREN (entry, list, 0) {
        const Node *name = node_child(entry, 0);
        if (name->kind != NODE_NAME || name->flags & NODE_IS_BLANK) continue;
        Site site = declaration_site(declaration, name);
        namespace_declare(declaration->db, &scope, name->text, site);
        if (are_members) refuse_universal_member(declaration->db, name->text, site, entry->kind == NODE_FIELD);
        if (entry->kind == NODE_VARIANT && node_child(entry, 1)->kind == NODE_LIST)
            check_list(declaration, node_child(entry, 1), false);
    }
    if (are_members) find_members_like_parts(declaration, &scope);
}

static void check_member(const Declaration *declaration, ItemId owner) {
    Db *db = declaration->db;
    Symbol name = declaration->item->name;
    Site site = site_of_item(declaration->id);
    bool is_static = item_is_type(db, declaration->id) || declaration->root->flags & NODE_STATIC;
    refuse_universal_member(db, name, site, !is_static);
    const Shape *shape = type_shape(db, (PartKey){.item = owner});
    int part = shape_find(shape, name);
    if (part < 0 || shape->parts.items[part].binding.hash) return;
    report_duplicate(db, name, site, (Site){owner, shape->parts.items[part].node});
    report_note(db, "a type and all its impl blocks share one namespace");
}

static void check_type_name(const Declaration *declaration) {
    Db *db = declaration->db;
    Symbol name = declaration->item->name;
    Site site = site_of_item(declaration->id);
    require_upper_case(db, name, site, "a type");
    if (declaration->item->parent.hash) refuse_shadowing(db, name, site, find_outer(declaration, name));
    if (declaration->item->kind == ITEM_INTERFACE && symbol_is(name, "Iterator"))
        report(db, DIAG_BUILT_IN_NAME, site, "the interface `Iterator` is built in and cannot be declared again");
}

void rule_names(const Declaration *declaration) {
    Db *db = declaration->db;
    const Item *item = declaration->item;
    if (!item->name.hash || item->kind == ITEM_TEST || item->kind == ITEM_MODULE || item->kind == ITEM_UNIT ||
        item->kind == ITEM_INIT) {
        return;
    }
    if (!item->parent.hash && symbol_is(item->name, "len"))
        report(db, DIAG_BUILT_IN_NAME, site_of_item(declaration->id), "`len` is built in and cannot be declared");
    if (item_is_type(db, declaration->id)) check_type_name(declaration);
    ItemId owner = declaration_owner(declaration);
    if (owner.hash) check_member(declaration, owner);
    check_generics(declaration);
    // The parameters of a function with a body are its first locals, which the type checker declares.
    if (item->kind == ITEM_FUNCTION && !(declaration->root->flags & NODE_HAS_BODY))
        check_list(declaration, declaration_part(declaration, 0), false);
    if (item->kind == ITEM_STRUCT || item->kind == ITEM_UNION || item->kind == ITEM_ENUM || item->kind == ITEM_REGISTER)
        check_list(declaration, declaration_part(declaration, 0), true);
}

static void report_root_name(Db *db, Site site, const char *declared) {
    Text name = project_root_module_name(db);
    report(db, DIAG_MODULE_NAME, site, "the module in the project's root cannot be called `%s`", declared);
    if (name.size) report_note(db, "it is `main` for a program, and `%s` for a library", name.bytes);
    report_help(db, "`module = \"%s\"` under `[project]` in the manifest gives a library there this name", declared);
}

void rule_module_line(const Declaration *declaration) {
    Db *db = declaration->db;
    ModuleId module = module_of_item(db, declaration->id);
    const char *declared = db_spelling(db, declaration->item->name);
    Site site = site_of_item(declaration->id);
    bool in_project = plan_current(db)->in_project && !item_in_library(db, declaration->id);
    Text directory = file_name(db, module_location(module));
    bool is_free =
        text_equal(directory, text_of(declared)) ||
        (in_project ? project_allows_module_name(db, module, text_of(declared)) : SAME(module, module_entry(db)));
    if (!is_free && !directory.size) {
        report_root_name(db, site, declared);
        return;
    }
    if (!is_free) {
        report(db, DIAG_MODULE_NAME, site, "the module `%s` is in a directory called `%.*s`", declared,
               TEXT_ARG(directory));
        report_help(db, "a module has the name of its directory; rename one of them");
        return;
    }
    if (!in_project && !SAME(module, module_entry(db))) return;
    const ItemList *lines = module_lookup(db, (NameKey){.module = module});
    const Item *first = lines->count ? item_of(db, lines->items[0]) : declaration->item;
    if (!first->name.hash || SAME(first->name, declaration->item->name)) return;
    report(db, DIAG_MODULE_NAME, site, "this file says `module %s`, but its directory is the module `%s`", declared,
           db_spelling(db, first->name));
    report_related(db, site_of_item(lines->items[0]), "as declared here");
}

void rule_test(const Declaration *declaration) {
    Db *db = declaration->db;
    Site site = site_of_item(declaration->id);
    if (!file_holds_tests(db, declaration->item->file)) {
        report(db, DIAG_INVALID_TEST, site, "a test must be in a file whose name ends in `_test.sec`");
    } else if (!db_text(db, declaration->item->name).size) {
        report(db, DIAG_INVALID_TEST, site, "the name of a test cannot be empty");
    }
}
