// The state of project_plans, which its two halves share: choosing targets and variants, and resolving their settings.
#pragma once

#include "queries/plan/manifest/manifest.h"
#include "queries/plan/project/project.h"

typedef struct {
    Db *db;
    Arena *arena;
    const PlanChoice *choice;
    const TomlValue *root; // missing outside a project
    ProjectPlans *result;
} Planner;

// An entry module, and the tables that configure it. Either table may be missing.
typedef struct {
    Text entry;
    bool entry_is_directory;
    Text companions;
    const TomlValue *target;
    const TomlValue *variant;
} Selection;

#define PLANNER_ERROR(planner, code, ...)                                                                              \
    diagnostics_add_unplaced((planner)->arena, &(planner)->result->answer.diagnostics, code, __VA_ARGS__)
#define PLANNER_HELP(planner, ...)                                                                                     \
    diagnostics_add_help((planner)->arena, &(planner)->result->answer.diagnostics, __VA_ARGS__)

// Gives the last error a place in the manifest, or a hint at one of a table's keys.
void planner_place(Planner *planner, TomlRange range);
void planner_hint(Planner *planner, const TomlValue *table, Text wanted);

// The tables that may set something for one plan, the weakest first.
enum { LEVEL_PROJECT, LEVEL_BUILD, LEVEL_PROFILE, LEVEL_VARIANT, LEVEL_TARGET, LEVEL_PAIR, LEVEL_COUNT };
typedef const TomlValue *Levels[LEVEL_COUNT];

ProjectPlan planner_resolve(Planner *planner, const Selection *selection);
void planner_resolve_parameters(Planner *planner, const Levels levels, PlanSettings *settings);
