#include "lower/units/build.h"

// A module has a fixed cost of a few functions' worth. Much larger ones fall out of the processor's caches, and leave
// threads idle at the end.
enum { BATCH_FUNCTIONS = 64, FEWEST_INSTRUCTIONS = 400, MOST_INSTRUCTIONS = 2500 };

typedef struct {
    const CodeFunction *function;
    Destination destination;
} Missing;

typedef struct {
    Build *build;
    Array(Missing) missing;
    size_t instruction_count; // of those
} Plan;

static void plan_function(Plan *plan, const CodeFunction *function, PlacedCode *code) {
    CacheKey key = {.identity = plan->build->code_options};
    FINGERPRINT_VALUE(&key.identity, function->fingerprint);
    code->packed = build_find_code(plan->build, key);
    if (code->packed) return;
    ARRAY_PUSH(plan->build->link.arena, &plan->missing, (Missing){function, {key, &code->packed}});
    plan->instruction_count += function->ir.code.count;
}

static void plan_file(Plan *plan, const CodeFile *file) {
    Build *build = plan->build;
    LinkUnit *unit = build_add_file(build, file);
    if (!unit) return;
    build_reserve_code(build, unit, file->functions.count);
    Place *places = ARENA_NEW(build->link.arena, Place, file->functions.count);
    for (size_t i = 0; i < file->functions.count; i++) {
        const PlacedFunction *placed = &file->functions.items[i];
        places[i] = (Place){file, placed};
        unit->code.items[i].places = &places[i];
        if (!link_recall_function(&build->link, unit, placed))
            plan_function(plan, placed->function, &unit->code.items[i]);
    }
}

// As many instructions as give each thread the same number of equal batches.
static size_t batch_size(size_t instruction_count, unsigned thread_count) {
    size_t rounds = instruction_count / ((size_t)MOST_INSTRUCTIONS * thread_count) + 1;
    size_t size = instruction_count / (rounds * thread_count) + 1;
    return size > FEWEST_INSTRUCTIONS ? size : FEWEST_INSTRUCTIONS;
}

void build_plan_debug(Build *build, unsigned thread_count) {
    Plan plan = {.build = build};
    FOR_EACH (file, build->program->files) plan_file(&plan, file);
    size_t size = batch_size(plan.instruction_count, thread_count);
    Batch *batch = NULL;
    FOR_EACH (missing, plan.missing) {
        if (!batch || batch->members.count >= BATCH_FUNCTIONS || batch->instruction_count >= size) {
            batch = build_add_batch(build);
        }
        batch_add_member(build, batch, (Member){missing->function, MEMBER_EXPORTED, NULL});
        ARRAY_PUSH(build->link.arena, &batch->destinations, missing->destination);
    }
}
