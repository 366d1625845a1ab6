// The plan: what is compiled, for which platform and in which safety mode, and which source that selects.
#pragma once

#include "queries/source/items.h"

HASHED_BEGIN
typedef struct {
    FileId entry; // a lone file, or a directory
    uint8_t entry_is_directory;
    uint8_t kind; // TargetKind
    uint16_t platform; // its index
    uint8_t unchecked;
    uint8_t bit_precise_integers;
    uint16_t testing;
} Plan;
HASHED_END

// Makes `plan` the plan of every query until the next call.
void plan_enter(Db *db, Plan plan);
const Plan *plan_current(Db *db);

// The limit of one Budget. Whoever starts a request invalidates these.
DECLARE_QUERY(plan_budget, uint64_t, uint64_t);

// Whether the item's own `@target` and `@when` hold. It reports what is wrong with them.
DECLARE_QUERY(item_is_selected, ItemId, bool);
// The items of a file that the plan selects, nested ones too, in source order.
DECLARE_QUERY(active_items, FileId, ItemList);
