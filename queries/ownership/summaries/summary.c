#include "queries/ownership/summaries/summary.h"

#include "core/base/order.h"

#include <string.h>

PlaceId path_follow(Places *places, PlaceId root, const Path *path) {
    for (size_t index = 0; index < path->count; index++) root = place_step(places, root, path->steps[index]);
    return root;
}

bool path_is_indirect(const Path *path) {
    for (size_t index = 0; index < path->count; index++) {
        if (path->steps[index].kind == STEP_REFERENT || path->steps[index].kind == STEP_BEYOND) return true;
    }
    return false;
}

bool effect_borrows_static(const Effect *effect) {
    return effect->kind == EFFECT_BORROWS && effect->from.in_static.hash && !path_is_indirect(&effect->from);
}

static int compare_effects(const void *left, const void *right) {
    return memcmp(left, right, sizeof(Effect));
}

void effects_normalize(Effects *effects) {
    ORDER_DISTINCT(effects, compare_effects);
}
