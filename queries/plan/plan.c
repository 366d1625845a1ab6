#include "queries/plan/plan.h"

void plan_enter(Db *db, Plan plan) {
    db->plan = (PlanId){db_intern(db, &plan, sizeof plan)};
    db->platform = platform_at(plan.platform);
}

const Plan *plan_current(Db *db) {
    return db_interned(db, db->plan.hash);
}

uint64_t compute_plan_budget(Db *db, uint64_t key) {
    return db->request->budgets[key];
}

static bool is_selected(Db *db, ItemId item) {
    return !item_of(db, item)->has_selector || *item_is_selected(db, item);
}

ItemList compute_active_items(Db *db, FileId key) {
    Array(ItemId) active = {0};
    bool outermost_is_selected = true;
    const ItemList *items = file_items(db, key);
    FOR_EACH (id, *items) {
        const Item *item = item_of(db, *id);
        if (!item->parent.hash) outermost_is_selected = is_selected(db, *id);
        if (item->kind == ITEM_MODULE && !outermost_is_selected) return (ItemList){0};
        if (outermost_is_selected) PUSH(db, &active, *id);
    }
    ItemList list;
    KEEP(db, list, active);
    return list;
}
