#include "queries/analysis/analysis.h"

#include "queries/plan/plan.h"
#include "queries/report/report.h"
#include "queries/types/signature.h"

static TypeId required_result(Db *db) {
    return PRIMITIVE(plan_current(db)->kind == TARGET_FIRMWARE ? TYPE_VOID : TYPE_INT);
}

static const char *unsuitability(Db *db, ItemId main) {
    if (item_of(db, main)->kind != ITEM_FUNCTION) return "it is not a function";
    const Signature *signature = item_signature(db, main);
    if (item_generics(db, main)->parameters.count) return "it is generic";
    if (signature->parameters.count) return "it has parameters";
    if (signature->flags & SIGNATURE_FOREIGN) return "it is `extern`";
    if (signature->flags & SIGNATURE_UNSAFE) return "it is `unsafe`";
    if (SAME(signature->result, required_result(db))) return NULL;
    return db_format(db, "it returns `%s`", type_show(db, signature->result));
}

static Site module_site(Db *db, ModuleId module) {
    const FileList *files = module_files(db, module);
    if (!files->count) return (Site){0}; // a firewall is being settled after the last file went
    const ItemList *items = file_items(db, files->items[0]);
    return items->count ? site_of_item(items->items[0]) : (Site){0};
}

ItemId compute_entry_point(Db *db, ModuleId key) {
    const ItemList *found = module_lookup(db, (NameKey){.module = key, .name = db_symbol(db, TEXT("main"))});
    if (!found->count) {
        report(db, DIAG_INVALID_ENTRY_POINT, module_site(db, key), "module `%s` has no function `main`",
               module_spelling(db, key));
    } else if (found->count > 1) {
        report(db, DIAG_INVALID_ENTRY_POINT, site_of_item(found->items[1]), "the entry point cannot be overloaded");
        report_related(db, site_of_item(found->items[0]), "`main` is first declared here");
    } else {
        const char *why = unsuitability(db, found->items[0]);
        if (!why) return found->items[0];
        report(db, DIAG_INVALID_ENTRY_POINT, site_of_item(found->items[0]), "this `main` cannot be the entry point");
        report_label(db, "%s", why);
    }
    report_help(db, "%s",
                plan_current(db)->kind == TARGET_FIRMWARE
                    ? "firmware starts at exactly one `fn main() void`"
                    : "a program starts at exactly one `fn main() int`, whose result is its exit status");
    return (ItemId){0};
}
