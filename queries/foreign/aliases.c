// What `c::` names mean: those of the platform, then the `@cAlias` of a file's module and of the modules it imports.
#include "queries/foreign/foreign.h"

#include "queries/plan/plan.h"
#include "queries/report/report.h"
#include "queries/types/required.h"

typedef Array(ItemId) ItemArray;

static const char *alias_name(Db *db, ItemId alias) {
    const Node *name = node_child(item_root(db, alias), ITEM_PARTS);
    return name->kind == NODE_STRING ? db_spelling(db, name->text) : "";
}

ItemList compute_module_c_aliases(Db *db, ModuleId key) {
    ItemArray aliases = {0};
    const FileList *files = module_files(db, key);
    FOR_EACH (file, *files) {
        const ItemList *items = active_items(db, *file);
        FOR_EACH (item, *items) {
            if (item_of(db, *item)->kind == ITEM_C_ALIAS) PUSH(db, &aliases, *item);
        }
    }
    ItemList list;
    KEEP(db, list, aliases);
    return list;
}

static ItemArray visible_aliases(Db *db, FileId file) {
    ItemArray visible = {0};
    const ImportList *imports = file_imports(db, file);
    for (size_t i = 0; i <= imports->count; i++) {
        ModuleId module = i ? imports->items[i - 1].module : module_of_file(db, file);
        if (!module.hash) continue;
        const ItemList *aliases = module_c_aliases(db, module);
        FOR_EACH (alias, *aliases) PUSH(db, &visible, *alias);
    }
    return visible;
}

static CoreType platform_name(const char *name) {
    for (CoreType core = CORE_C_CHAR; core <= CORE_C_ARGUMENT_LIST; core++) {
        if (strcmp(name, core_spelling(core)) == 0) return core;
    }
    return CORE_NONE;
}

static ItemId first_alias(Db *db, FileId file, const char *name) {
    ItemArray aliases = visible_aliases(db, file);
    FOR_EACH (alias, aliases) {
        if (strcmp(alias_name(db, *alias), name) == 0) return *alias;
    }
    return (ItemId){0};
}

bool c_name_find(Db *db, FileId file, const char *name, TypeId *type) {
    if (platform_name(name)) {
        *type = type_core(db, platform_name(name), NO_TYPES);
        return true;
    }
    ItemId alias = first_alias(db, file, name);
    if (alias.hash) *type = *c_alias_target(db, alias);
    return alias.hash != 0;
}

CNames c_names_visible(Db *db, FileId file) {
    CNames names = {0};
    for (CoreType core = CORE_C_CHAR; core <= CORE_C_ARGUMENT_LIST; core++)
        PUSH(db, &names, text_of(core_spelling(core)));
    ItemArray aliases = visible_aliases(db, file);
    FOR_EACH (alias, aliases) PUSH(db, &names, text_of(alias_name(db, *alias)));
    return names;
}

// "c" "::" Name {"::" Name}
static bool is_c_name(const char *name) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (strncmp(name, "c::", 3) != 0) return false;
    for (name++; strncmp(name, "::", 2) == 0; name += strspn(name, LETTERS)) {
        name += 2;
        if (!strspn(name, LETTERS) || (*name >= '0' && *name <= '9')) return false;
    }
    return !*name;
}

TypeId compute_c_alias_target(Db *db, ItemId key) {
    const Node *root = item_root(db, key);
    if (root->kind != ITEM_C_ALIAS || item_header(db, key)->has_errors) return (TypeId){0};
    const char *name = alias_name(db, key);
    Site site = item_site(db, key, node_child(root, ITEM_PARTS));
    if (!is_c_name(name)) {
        report(db, DIAG_INVALID_C_ALIAS, site, "this is not a C name");
        report_help(db, "write it like `\"c::posix::pid_t\"`");
        return (TypeId){0};
    }
    if (platform_name(name) || !strcmp(name, "c::fn") || !strcmp(name, "c::flex") || !strcmp(name, "c::callback")) {
        report(db, DIAG_INVALID_C_ALIAS, site, "`%s` is built in, and cannot be given another meaning", name);
        return (TypeId){0};
    }
    const Node *written = node_child(root, ITEM_PARTS + 1);
    TypeId target = type_substitute(db, header_type(db, key, written), NO_TYPES);
    if (!c_require_type(db, target, C_FIELD, item_site(db, key, written))) return (TypeId){0};
    ItemId first = first_alias(db, item_of(db, key)->file, name);
    TypeId earlier = first.hash && !SAME(first, key) ? *c_alias_target(db, first) : target;
    if (!target.hash || !earlier.hash || SAME(earlier, target)) return target;
    report(db, DIAG_INVALID_C_ALIAS, site, "`%s` already means `%s`", name, type_show(db, earlier));
    report_related(db, item_site(db, first, node_child(item_root(db, first), ITEM_PARTS)), "the first alias");
    return (TypeId){0};
}
