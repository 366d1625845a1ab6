// The plan: what is compiled, for which platform and in which safety mode, and which source that selects.
#pragma once

#include "queries/source/items.h"

HASHED_BEGIN
typedef struct {
    FileId entry;      // a lone file, or a directory
    Symbol companions; // the files that join a lone one, each between slashes
    Symbol target;     // this and the next four may be none
    Symbol variant;
    Symbol cpu;
    Symbol device;
    Symbol board;
    uint8_t entry_is_directory;
    uint8_t in_project;
    uint8_t kind; // TargetKind
    uint8_t unchecked;
    uint8_t bit_precise_integers;
    uint8_t testing;
    uint8_t is_hasty;
    uint8_t platform; // its index
} Plan;

typedef struct {
    uint64_t kind; // ParameterKind
    Symbol text;   // as in a ParameterSetting
} PlanParameter;
HASHED_END

// Makes the request's plan that of every query until the next call, and has its inputs read again.
void plan_enter(Db *db, const CompilerRequest *request);
const Plan *plan_current(Db *db);
// As in "the variant `desk` (linux-amd64, checked)". In scratch memory.
const char *plan_describe(Db *db);

// The inputs under a plan's key. Each is read by itself, so a change re-runs only the readers of what changed.
DECLARE_QUERY(plan_budget, uint64_t, uint64_t);        // by Budget
DECLARE_QUERY(plan_parameter, Symbol, PlanParameter);  // zeroes if there is none of this name
DECLARE_QUERY(plan_parameter_names, uint64_t, Symbol); // each ends in a NUL; for hints. The key is 0
DECLARE_QUERY(plan_build_fact, uint64_t, Symbol);      // by BuildFact
DECLARE_QUERY(plan_allocation, uint64_t, uint64_t);    // an AllocationPolicy; the key is 0
DECLARE_QUERY(plan_named_file, uint64_t, FileId);      // none unless a file stood for the entry module; the key is 0

// Reports `config.name` for a name that is no parameter.
void plan_report_unknown_parameter(Db *db, Site site, Symbol name);

// Whether the item's own `@target` and `@when` hold. It reports what is wrong with them.
DECLARE_QUERY(selectors_hold, ItemId, bool);
// The same, without a query for an item that has neither.
bool item_is_selected(Db *db, ItemId item);
// The items of a file that the plan selects, nested ones too, in source order.
DECLARE_QUERY(active_items, FileId, ItemList);
// Whether it is one of those.
bool item_is_active(Db *db, ItemId item);
