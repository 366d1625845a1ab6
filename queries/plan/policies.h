// What a project and its plan demand of a program, beyond the rules of the language.
#pragma once

#include "queries/resolve/names.h"

// Reports a module that stands where a project may have no source.
DECLARE_QUERY(module_is_well_placed, ModuleId, bool);
// Whether a module of the project may call itself `name` although its directory is not called so.
bool project_allows_module_name(Db *db, ModuleId module, Text name);
// What library files in the project's root must call their module. Empty if the manifest gives no identifier.
Text project_root_module_name(Db *db);

// Reports live code that allocates, under a policy that has no heap. The live set must be sound.
DECLARE_QUERY(allocation_is_permitted, ModuleId, bool);

// If the module declares `name` only in source that the plan excludes, reports this use of it and says so.
bool plan_report_inactive(Db *db, Site use, ModuleId module, Symbol name);
