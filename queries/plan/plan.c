#include "queries/plan/plan.h"

#include "core/base/nearest.h"
#include "queries/report/report.h"

#include <stdlib.h>

void plan_enter(Db *db, const CompilerRequest *request) {
    const PlanSettings *settings = &request->settings;
    Plan plan = {
        .entry = file_id(db, request->entry_in_library ? ORIGIN_LIBRARY : ORIGIN_WORKSPACE, request->entry),
        .companions = db_symbol(db, request->companions),
        .target = db_symbol(db, settings->target),
        .variant = db_symbol(db, settings->variant),
        .cpu = db_symbol(db, settings->cpu),
        .device = db_symbol(db, settings->device),
        .board = db_symbol(db, settings->board),
        .entry_is_directory = request->entry_is_directory,
        .in_project = settings->in_project,
        .kind = (uint8_t)request->kind,
        .unchecked = request->unchecked,
        .bit_precise_integers = !request->lacks_bit_precise_integers,
        .testing = request->goal == GOAL_LIST_TESTS || request->goal == GOAL_TESTS || request->kind == TARGET_TEST,
        .is_hasty = request->is_hasty,
        .platform = (uint8_t)platform_index(request->platform),
    };
    db->plan = (PlanId){db_intern(db, &plan, sizeof plan)};
    db->platform = request->platform;
    for (uint64_t budget = 0; budget < BUDGET_COUNT; budget++) db_invalidate(db, plan_budget_ref(db, budget));
    for (uint64_t fact = 0; fact < BUILD_FACT_COUNT; fact++) db_invalidate(db, plan_build_fact_ref(db, fact));
    FOR_EACH (name, db->parameters_read) db_invalidate(db, plan_parameter_ref(db, *name));
    db_invalidate(db, plan_parameter_names_ref(db, 0));
    db_invalidate(db, plan_allocation_ref(db, 0));
    db_invalidate(db, plan_named_file_ref(db, 0));
}

const Plan *plan_current(Db *db) {
    return db_interned(db, db->plan.hash);
}

const char *plan_describe(Db *db) {
    const Plan *plan = plan_current(db);
    const char *facts = db_format(db, "%s, %s", db->platform->name, plan->unchecked ? "unchecked" : "checked");
    if (!plan->variant.hash) return db_format(db, "this plan (%s)", facts);
    return db_format(db, "the variant `%s` (%s)", db_spelling(db, plan->variant), facts);
}

uint64_t compute_plan_budget(Db *db, uint64_t key) {
    return db->request->budgets[key];
}

static int compare_to_parameter(const void *name, const void *parameter) {
    return text_compare(*(const Text *)name, ((const ParameterSetting *)parameter)->name);
}

PlanParameter compute_plan_parameter(Db *db, Symbol key) {
    Arena *lasting = &db->interner.arena;
    if (map_add(lasting, &db->is_parameter_read, key.hash)) ARRAY_PUSH(lasting, &db->parameters_read, key);
    const PlanSettings *settings = &db->request->settings;
    if (!settings->parameters.count) return (PlanParameter){0};
    Text name = db_text(db, key);
    const ParameterSetting *found =
        bsearch(&name, settings->parameters.items, settings->parameters.count, sizeof *found, compare_to_parameter);
    return found ? (PlanParameter){found->kind, db_symbol(db, found->text)} : (PlanParameter){0};
}

Symbol compute_plan_parameter_names(Db *db, uint64_t key) {
    (void)key;
    TextBuffer names = {.arena = db_scratch(db)};
    FOR_EACH (parameter, db->request->settings.parameters) text_appendf(&names, "%s%c", parameter->name.bytes, 0);
    return db_symbol(db, text_finish(&names));
}

Symbol compute_plan_build_fact(Db *db, uint64_t key) {
    return db_symbol(db, db->request->settings.facts[key]);
}

uint64_t compute_plan_allocation(Db *db, uint64_t key) {
    (void)key;
    return db->request->settings.allocation;
}

FileId compute_plan_named_file(Db *db, uint64_t key) {
    (void)key;
    Text path = db->request->settings.named_file;
    return path.size ? file_id(db, ORIGIN_WORKSPACE, path) : (FileId){0};
}

void plan_report_unknown_parameter(Db *db, Site site, Symbol name) {
    const char *spelling = db_spelling(db, name);
    Nearest nearest = {.wanted = text_of(spelling)};
    Text names = db_text(db, *plan_parameter_names(db, 0));
    for (size_t at = 0; at < names.size; at += strlen(names.bytes + at) + 1)
        nearest_offer(&nearest, text_of(names.bytes + at));
    report(db, DIAG_UNKNOWN_PARAMETER, site, "this plan has no parameter `%s`", spelling);
    if (nearest.best.size) {
        report_help(db, "did you mean `%s`?", nearest.best.bytes);
    } else if (plan_current(db)->in_project) {
        report_help(db, "declare it under `[parameters]` in the manifest");
    } else {
        report_help(db, "outside a project, `--param %s=VALUE` declares it", spelling);
    }
}

bool item_is_selected(Db *db, ItemId item) {
    return !item_of(db, item)->has_selector || *selectors_hold(db, item);
}

ItemList compute_active_items(Db *db, FileId key) {
    Array(ItemId) active = {0};
    bool outermost_is_selected = true;
    const ItemList *items = file_items(db, key);
    FOR_EACH (id, *items) {
        const Item *item = item_of(db, *id);
        if (!item->parent.hash) outermost_is_selected = item_is_selected(db, *id);
        if (item->kind == ITEM_MODULE && !outermost_is_selected) return (ItemList){0};
        if (outermost_is_selected) PUSH(db, &active, *id);
    }
    ItemList list;
    KEEP(db, list, active);
    return list;
}

bool item_is_active(Db *db, ItemId item) {
    while (item_of(db, item)->parent.hash) item = item_of(db, item)->parent;
    return active_items(db, item_of(db, item)->file)->count && item_is_selected(db, item);
}
