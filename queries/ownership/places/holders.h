// What in the whole program can hold a borrow although no signature shows it: statics, and values of `error`. These
// answers come from types alone, and an edit seldom changes them.
#pragma once

#include "queries/ownership/places/holding.h"
#include "queries/resolve/names.h"
#include "queries/values/values.h"

// The items that may declare a static or an error type. It spares the others a dependency on every item.
DECLARE_QUERY(file_holder_items, FileId, ItemList);

HASHED_BEGIN
typedef struct {
    InstanceId instance; // none for the local statics of a function with a pack, whose types are not known
    Holding holding;
    uint64_t is_mutable;
} Holder;
HASHED_END

typedef Span(Holder) Holders;

// The statics that can hold a borrow. Those of templates are generic.
DECLARE_QUERY(file_holders, FileId, Holders);

enum {
    STATICS_HOLD = 1 << 0,
    STATICS_KEEP = 1 << 1, // one of those is mutable
    STATICS_LEND = 1 << 2, // one can hold a `ref mut`
};

// The keys are the entry module.
DECLARE_QUERY(program_statics, ModuleId, uint64_t);
DECLARE_QUERY(error_holding, ModuleId, Holding);

static inline bool statics_may(Db *db, uint64_t flags) {
    return *program_statics(db, module_entry(db)) & flags;
}
