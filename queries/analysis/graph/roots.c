// Where a program can be entered, and what it must do at its end.
#include "queries/analysis/graph/graph.h"

#include "queries/foreign/foreign.h"
#include "queries/ir/generated/foreign.h"
#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/signature.h"

InstanceId root_start(Db *db, bool calls_c) {
    return instance_of_core(db, calls_c ? "_StartWithC" : "_Start", NO_TYPES);
}

InstanceId root_panic(Db *db) {
    return instance_of_core(db, "_Panic", NO_TYPES);
}

static bool is_public(Db *db, ItemId item) {
    for (; item.hash; item = item_of(db, item)->parent) {
        if (db_spelling(db, item_of(db, item)->name)[0] == '_') return false;
    }
    return true;
}

static RootKind function_root(Db *db, ItemId item) {
    const Plan *plan = plan_current(db);
    bool is_library = plan->kind == TARGET_LIBRARY && !plan->testing;
    if (!is_library && !platform_is_bare(db->platform)) return ROOT_NOT;
    if (!item_has_template(db, item) || item_generics(db, item)->parameters.count) return ROOT_NOT;
    if (item_attribute(db, item, "isr") || item_attribute(db, item, "interrupt")) return ROOT_HANDLER;
    return is_library && item_of(db, item)->kind != ITEM_TEST && is_public(db, item) ? ROOT_PUBLIC : ROOT_NOT;
}

// Tests do not end by returning from `main`.
static RootKind static_root(Db *db, ItemId item) {
    if (plan_current(db)->testing || !binding_is_static(db, item) || !item_body(db, item)->tree.count ||
        item_generics(db, item)->parameters.count)
        return ROOT_NOT;
    return shutdown_is_observable(db, *binding_type(db, item)) ? ROOT_DESTROYED : ROOT_NOT;
}

RootList compute_file_roots(Db *db, FileId key) {
    Array(Root) roots = {0};
    const ItemList *items = active_items(db, key);
    FOR_EACH (item, *items) {
        RootKind kind = item_of(db, *item)->kind == ITEM_BINDING ? static_root(db, *item)
                        : item_is_function(db, *item)            ? function_root(db, *item)
                                                                 : ROOT_NOT;
        if (kind) PUSH(db, &roots, (Root){instance_of_item(db, *item, NO_TYPES), kind});
    }
    RootList list;
    KEEP(db, list, roots);
    return list;
}

RootList compute_program_roots(Db *db, ModuleId key) {
    const Plan *plan = plan_current(db);
    Array(Root) roots = {0};
    if (plan->kind != TARGET_LIBRARY || plan->testing) PUSH(db, &roots, (Root){root_start(db, false), ROOT_START});
    const ModuleList *modules = program_modules(db, key);
    FOR_EACH (module, *modules) {
        const FileList *files = module_files(db, *module);
        FOR_EACH (file, *files) {
            const RootList *found = file_roots(db, *file);
            FOR_EACH (root, *found) PUSH(db, &roots, *root);
        }
    }
    const ItemList *exports = program_exports(db, key);
    FOR_EACH (function, *exports) PUSH(db, &roots, (Root){foreign_export(db, *function), ROOT_EXPORT});
    PUSH(db, &roots, (Root){root_panic(db), ROOT_PANIC});
    RootList list;
    KEEP(db, list, roots);
    return list;
}
