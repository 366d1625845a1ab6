// A name whose every declaration the plan excludes.
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/report/report.h"

static void report_variant(Db *db, ItemId variant, ItemId file_selector) {
    ItemId excluded = file_selector.hash ? file_selector : variant;
    const Node *selector = item_attribute(db, excluded, "target");
    if (!selector) selector = item_attribute(db, excluded, "when");
    report_related(db, selector ? item_site(db, excluded, selector) : site_of_item(variant), "%s",
                   file_selector.hash ? "this file has a variant, for other plans" : "a variant for other plans");
}

bool plan_report_inactive(Db *db, Site use, ModuleId module, Symbol name) {
    bool is_reported = false;
    FOR_EACH (file, *module_files(db, module)) {
        ItemId file_selector = {0};
        FOR_EACH (id, *file_items(db, *file)) {
            const Item *item = item_of(db, *id);
            if (item->kind == ITEM_MODULE && item->has_selector && !*item_is_selected(db, *id)) file_selector = *id;
            if (item->parent.hash || item->kind == ITEM_MODULE || !SAME(item->name, name)) continue;
            if (!file_selector.hash && (!item->has_selector || *item_is_selected(db, *id))) continue;
            if (!is_reported) {
                report(db, DIAG_NO_ACTIVE_VARIANT, use, "no variant of `%s` is active for %s", db_spelling(db, name),
                       plan_describe(db));
                report_label(db, "declared only for other plans");
            }
            is_reported = true;
            report_variant(db, *id, file_selector);
        }
    }
    return is_reported;
}
