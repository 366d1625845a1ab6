#include "queries/analysis/analysis.h"

#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/signature.h"

typedef struct {
    Db *db;
    DeclaredInstances found;
    Map seen;
} Inventory;

static void add_with_lambdas(Inventory *inventory, InstanceId instance) {
    Db *db = inventory->db;
    Instance head = *instance_of(db, instance);
    if (head.kind == INSTANCE_ITEM && !item_body(db, head.item)->tree.count) return;
    if (!map_add(db_scratch(db), &inventory->seen, instance.hash)) return;
    Body body = body_of(db, instance);
    PUSH(db, &inventory->found, (Reference){instance, body.requirement ? REFERENCE_STATIC : REFERENCE_FUNCTION});
    while (head.lambda++ < body.lambda_count)
        PUSH(db, &inventory->found,
             (Reference){instance_make(db, head, instance_arguments(db, instance)), REFERENCE_FUNCTION});
}

static void add_file(Inventory *inventory, FileId file) {
    Db *db = inventory->db;
    const ItemList *items = active_items(db, file);
    FOR_EACH (item, *items) {
        if (item_of(db, *item)->kind != ITEM_BINDING && !item_is_function(db, *item)) continue;
        if (!item_generics(db, *item)->parameters.count)
            add_with_lambdas(inventory, instance_of_item(db, *item, NO_TYPES));
    }
}

DeclaredInstances declared_instances(Db *db, ModuleId entry) {
    Inventory inventory = {.db = db};
    const ModuleList *modules = program_modules(db, entry);
    FOR_EACH (module, *modules) {
        const FileList *files = module_files(db, *module);
        FOR_EACH (file, *files) add_file(&inventory, *file);
    }
    const Findings *findings = program_findings(db, entry);
    FOR_EACH (required, findings->required) {
        if (required->kind == SUBJECT_INSTANCE) add_with_lambdas(&inventory, (InstanceId){required->id});
    }
    return inventory.found;
}
