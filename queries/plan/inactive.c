// A name whose every declaration the plan excludes.
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/report/report.h"

typedef struct {
    ItemId variant;
    ItemId excluded; // the variant, or its file's `module` line
} Exclusion;

static void report_variant(Db *db, ItemId variant, ItemId excluded) {
    const Node *selector = item_attribute(db, excluded, "target");
    if (!selector) selector = item_attribute(db, excluded, "when");
    report_related(db, selector ? item_site(db, excluded, selector) : site_of_item(variant), "%s",
                   SAME(variant, excluded) ? "a variant for other plans" : "this file has a variant, for other plans");
}

bool plan_report_inactive(Db *db, Site use, ModuleId module, Symbol name) {
    Array(Exclusion) exclusions = {0};
    FOR_EACH (file, *module_files(db, module)) {
        ItemId file_selector = {0};
        FOR_EACH (id, *file_items(db, *file)) {
            const Item *item = item_of(db, *id);
            if (item->kind == ITEM_MODULE && !item_is_selected(db, *id)) file_selector = *id;
            if (item->parent.hash || item->kind == ITEM_MODULE || !SAME(item->name, name)) continue;
            if (!file_selector.hash && item_is_selected(db, *id)) continue;
            ItemId excluded = file_selector.hash ? file_selector : *id;
            // A faulty selector has its own error, and might have held.
            if (engine_fetch_notes(db->engine, selectors_hold_ref(db, excluded)).size) return true;
            PUSH(db, &exclusions, (Exclusion){*id, excluded});
        }
    }
    if (!exclusions.count) return false;
    report(db, DIAG_NO_ACTIVE_VARIANT, use, "no variant of `%s` is active for %s", db_spelling(db, name),
           plan_describe(db));
    report_label(db, "declared only for other plans");
    FOR_EACH (exclusion, exclusions) report_variant(db, exclusion->variant, exclusion->excluded);
    return true;
}
