#include "queries/ownership/places/holders.h"

#include "queries/ownership/places/standing.h"
#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/signature.h"

static bool declares_static(Tree body) {
    FOR_EACH (node, body) {
        if (node->kind == NODE_BINDER && node->flags & NODE_STATIC) return true;
    }
    return false;
}

ItemList compute_file_holder_items(Db *db, FileId file) {
    Array(ItemId) found = {0};
    FOR_EACH (item, file_syntax(db, file)->items) {
        const Node *root = &item->header.tree.items[item->header.tree.count - 1];
        bool is_error = root->kind == ITEM_UNION && root->flags & NODE_IS_ERROR;
        if (is_error || root->kind == ITEM_BINDING || declares_static(item->body.tree)) PUSH(db, &found, item->id);
    }
    ItemList items = {0};
    KEEP(db, items, found);
    return items;
}

static bool is_active(Db *db, ItemId item) {
    return !item.hash || (is_active(db, item_of(db, item)->parent) && item_is_selected(db, item));
}

typedef Array(Holder) HolderArray;

static void add_holder(Db *db, HolderArray *holders, InstanceId instance) {
    Holding holding = instance.hash ? type_holding(db, value_type(db, instance)) : 0;
    if (holding) PUSH(db, holders, (Holder){instance, holding, static_is_mutable(db, instance)});
}

Holders compute_file_holders(Db *db, FileId file) {
    HolderArray found = {0};
    FOR_EACH (item, *file_holder_items(db, file)) {
        if (item_is_type(db, *item) || !is_active(db, *item)) continue;
        InstanceId instance = instance_of_item(db, *item, generics_identity(db, *item));
        if (item_of(db, *item)->kind == ITEM_BINDING) {
            if (binding_is_static(db, *item)) add_holder(db, &found, instance);
        } else if (!item_has_template(db, *item)) {
            PUSH(db, &found, (Holder){.holding = HOLDS_REFERENCE, .is_mutable = true});
        } else if (instance.hash) {
            Body body = body_of(db, instance);
            FOR_EACH (local, body.statics) add_holder(db, &found, *local);
        }
    }
    Holders holders = {0};
    KEEP(db, holders, found);
    return holders;
}

uint64_t compute_program_statics(Db *db, ModuleId entry) {
    uint64_t flags = 0;
    FOR_EACH (module, *program_modules(db, entry)) {
        FOR_EACH (file, *module_files(db, *module)) {
            FOR_EACH (holder, *file_holders(db, *file)) {
                flags |= STATICS_HOLD | (holder->is_mutable ? STATICS_KEEP : 0) |
                         (holder->holding & HOLDS_EXCLUSIVE ? STATICS_LEND : 0);
            }
        }
    }
    return flags;
}

Holding compute_error_holding(Db *db, ModuleId entry) {
    Holding holding = 0;
    FOR_EACH (module, *program_modules(db, entry)) {
        FOR_EACH (file, *module_files(db, *module)) {
            FOR_EACH (item, *file_holder_items(db, *file)) {
                if (item_is_type(db, *item) && is_active(db, *item))
                    holding |= type_holding_outside_errors(db, type_declared(db, *item, generics_identity(db, *item)));
            }
        }
    }
    return holding ? HOLDS_ERROR | (holding & HOLDS_FREE) : 0;
}
