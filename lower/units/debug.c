#include "lower/units/build.h"

// A module has a fixed cost of a few functions' worth. Much larger ones fall out of the processor's caches, and leave
// threads idle at the end.
enum { BATCH_FUNCTIONS = 64, BATCH_INSTRUCTIONS = 2500 };

static bool has_room(const Batch *batch) {
    return batch && batch->members.count < BATCH_FUNCTIONS && batch->instruction_count < BATCH_INSTRUCTIONS;
}

static void plan_function(Build *build, const CodeFunction *function, PlacedCode *code, Batch **batch) {
    CacheKey key = {.identity = build->code_options};
    FINGERPRINT_VALUE(&key.identity, function->fingerprint);
    code->packed = cache_find(build->link.cache, key);
    if (code->packed) return;
    if (!has_room(*batch)) *batch = build_add_batch(build);
    batch_add_member(build, *batch, (Member){function, MEMBER_EXPORTED});
    ARRAY_PUSH(build->link.arena, &(*batch)->destinations, (Destination){key, &code->packed});
}

void build_plan_debug(Build *build) {
    Batch *batch = NULL;
    FOR_EACH (file, build->program->files) {
        LinkUnit *unit = build_add_file(build, file);
        if (!unit) continue;
        build_reserve_code(build, unit, file->functions.count);
        Place *places = ARENA_NEW(build->link.arena, Place, file->functions.count);
        for (size_t i = 0; i < file->functions.count; i++) {
            places[i] = (Place){file, &file->functions.items[i]};
            unit->code.items[i].places = &places[i];
            if (link_recall_function(&build->link, unit, places[i].placed)) continue;
            plan_function(build, file->functions.items[i].function, &unit->code.items[i], &batch);
        }
    }
}
