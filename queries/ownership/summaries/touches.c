#include "queries/ownership/summaries/touches.h"

#include "core/base/order.h"
#include "queries/ownership/places/standing.h"
#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/signature.h"

#include <string.h>

// Depth first, and no further than the first run that is too deep: a family without end may double at every level.
typedef struct {
    Db *db;
    Array(Run) pending;
    Map seen;
} Search;

static void visit(Search *search, Run run) {
    if (run.kind && map_add(db_scratch(search->db), &search->seen, run_hash(run)))
        PUSH(search->db, &search->pending, run);
}

static Run next_run(Search *search) {
    return search->pending.items[--search->pending.count];
}

// Whether its module's search starts from it.
static bool is_root(Db *db, Run run) {
    if (run.kind != RUN_FUNCTION) return false;
    const Instance *named = instance_of(db, run.function);
    return named->kind == INSTANCE_ITEM && !named->count && !named->lambda && !item_in_library(db, named->item);
}

static void visit_roots(Search *search, ModuleId module) {
    Db *db = search->db;
    FOR_EACH (file, *module_files(db, module)) {
        FOR_EACH (item, *active_items(db, *file)) {
            if (item_has_template(db, *item) && !item_generics(db, *item)->parameters.count)
                visit(search, run_of_function(db, instance_of_item(db, *item, NO_TYPES)));
        }
    }
}

static int compare_candidates(const void *left, const void *right) {
    return memcmp(left, right, sizeof(Candidate));
}

Candidates compute_module_candidates(Db *db, ModuleId module) {
    Search search = {.db = db};
    Array(Candidate) found = {0};
    visit_roots(&search, module);
    while (search.pending.count) {
        Run run = next_run(&search);
        if (run_is_too_deep(db, run)) break;
        const Links *links = run_links(db, run);
        FOR_EACH (next, links->runs) {
            if (!is_root(db, *next)) visit(&search, *next);
        }
        FOR_EACH (made, links->candidates) {
            if (made->through.kind) PUSH(db, &found, *made);
            if (!is_root(db, made->target)) visit(&search, made->target);
        }
    }
    ORDER_DISTINCT(&found, compare_candidates);
    Candidates candidates = {0};
    KEEP(db, candidates, found);
    return candidates;
}

static bool may_become(Db *db, TypeId generic, TypeId concrete) {
    const Type *pattern = type_of(db, generic);
    if (!type_is_generic(db, generic)) return SAME(generic, concrete);
    if (pattern->kind == TYPE_PARAMETER || pattern->kind == TYPE_DEFERRED) return true;
    const Type *found = type_of(db, concrete);
    if (pattern->kind != found->kind || pattern->value != found->value || pattern->count != found->count) return false;
    for (size_t index = 0; index < pattern->count; index++) {
        if (!may_become(db, pattern->arguments[index], found->arguments[index])) return false;
    }
    return true;
}

// A template's call of a function value may be that of any instance.
static bool goes_through(Db *db, Run run, Run through) {
    if (run.kind != RUN_VALUE || through.kind != RUN_VALUE || !type_is_generic(db, run.type))
        return run_hash(run) == run_hash(through);
    return may_become(db, run.type, through.type);
}

Runs compute_run_targets(Db *db, Run run) {
    Search search = {.db = db};
    FOR_EACH (module, *program_modules(db, module_entry(db))) {
        FOR_EACH (made, *module_candidates(db, *module)) {
            if (goes_through(db, run, made->through)) visit(&search, made->target);
        }
    }
    Runs targets = {0};
    KEEP(db, targets, search.pending);
    return targets;
}

// As with definition_precedes, the search takes the finished answer of each run that precedes its own.
Touches compute_touched_statics(Db *db, Run run) {
    Search search = {.db = db};
    Array(StaticUse) uses = {0};
    Touches touches = {0};
    visit(&search, run);
    while (search.pending.count) {
        Run reached = next_run(&search);
        if (run_is_too_deep(db, reached)) return (Touches){.is_endless = true};
        if (run_hash(reached) < run_hash(run)) {
            const Touches *known = touched_statics(db, reached);
            if (known->is_endless) return *known;
            touches.resets |= known->resets;
            FOR_EACH (use, known->statics) PUSH(db, &uses, *use);
        } else if (run_is_dispatched(db, reached)) {
            if (run_is_generic(db, reached)) continue;
            FOR_EACH (target, *run_targets(db, reached)) visit(&search, *target);
        } else {
            const Links *links = run_links(db, reached);
            touches.resets |= links->resets;
            FOR_EACH (use, links->statics) PUSH(db, &uses, *use);
            FOR_EACH (next, links->runs) visit(&search, *next);
        }
    }
    uses.count = static_uses_merge(uses.items, uses.count);
    KEEP(db, touches.statics, uses);
    return touches;
}

void touches_fingerprint(Fingerprint *sum, const Touches *touches) {
    FINGERPRINT_SPAN(sum, touches->statics);
    FINGERPRINT_VALUE(sum, touches->resets);
    FINGERPRINT_VALUE(sum, touches->is_endless);
}

bool compute_touches_holder(Db *db, Run run) {
    FOR_EACH (use, touched_statics(db, run)->statics) {
        if (use->flags & USE_HOLDS && static_is_mutable(db, use->instance)) return true;
    }
    return false;
}
