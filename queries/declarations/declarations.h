// Whether declarations are well formed, and the defaults and scales that contracts give named types.
#pragma once

#include "queries/resolve/names.h"
#include "queries/types/body.h"

// Adopts the rules about one item. They read its header, and bodies only through summaries and values.
void declarations_adopt_item(Db *db, ItemId item);

// The rules that compare a module's declarations with one another.
DECLARE_QUERY(module_declarations, ModuleId, bool);
