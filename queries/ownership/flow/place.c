#include "queries/ownership/flow/place.h"

enum { EXACT_STEPS = PATH_LIMIT - 3, EXACT_REFERENTS = 2, EXACT_ELEMENTS = 1 };

static PlaceId add_place(Places *places, PlaceNode place) {
    if (places->all.count == 0) ARRAY_PUSH(places->arena, &places->all, (PlaceNode){0});
    ARRAY_PUSH(places->arena, &places->all, place);
    return places->all.count - 1;
}

PlaceId place_root(Places *places, uint32_t variable) {
    return add_place(places, (PlaceNode){.variable = variable});
}

PlaceId place_step(Places *places, PlaceId parent, Step step) {
    if (!parent) return 0;
    PlaceNode place = *place_at(places, parent);
    bool leaves = step.kind == STEP_REFERENT || step.kind == STEP_BEYOND;
    if (place.step.kind == STEP_BEYOND && step.kind != STEP_ALLOCATION) return parent;
    if (place.step.kind == STEP_WITHIN && !leaves && step.kind != STEP_ALLOCATION) return parent;

    uint32_t key[] = {parent, step.kind, step.is_mutable, step.low, step.high};
    uint64_t *slot = map_slot(places->arena, &places->children, hash_bytes(key, sizeof key, 0) | 1);
    if (*slot) return *slot;
    place.parent = parent;
    place.step = step;
    place.depth++;
    place.referents += leaves;
    place.elements += step.kind == STEP_ELEMENT || step.kind == STEP_RANGE;
    place.allocations += step.kind == STEP_ALLOCATION;
    place.is_shared |= leaves && !step.is_mutable;
    return *slot = add_place(places, place);
}

PlaceId place_widen(Places *places, PlaceId parent, Step step) {
    if (!parent) return 0;
    const PlaceNode *place = place_at(places, parent);
    bool is_long = place->depth >= EXACT_STEPS;
    if (step.kind == STEP_REFERENT || step.kind == STEP_BEYOND) {
        if (place->referents > EXACT_REFERENTS || place->depth >= PATH_LIMIT - 1) return place_within(places, parent);
        if (is_long || place->referents == EXACT_REFERENTS) step.kind = STEP_BEYOND;
        return place_step(places, step.kind == STEP_BEYOND ? place_bound(places, parent) : parent, step);
    }
    bool is_index = step.kind == STEP_ELEMENT || step.kind == STEP_RANGE;
    bool is_repeated = (is_index && place->elements >= EXACT_ELEMENTS) || place->allocations;
    return is_long || is_repeated ? place_within(places, parent) : place_step(places, parent, step);
}

PlaceId place_part(Places *places, PlaceId parent, uint32_t index) {
    return place_step(places, parent, (Step){.kind = STEP_PART, .low = index});
}

PlaceId place_within(Places *places, PlaceId place) {
    return place_step(places, place, (Step){.kind = STEP_WITHIN});
}

PlaceId place_bound(const Places *places, PlaceId place) {
    return place_at(places, place)->step.kind == STEP_WITHIN ? place_at(places, place)->parent : place;
}

PlaceId place_graft(Places *places, PlaceId place, PlaceId ancestor, PlaceId onto) {
    if (place == ancestor) return onto;
    PlaceNode last = *place_at(places, place);
    return place_widen(places, place_graft(places, last.parent, ancestor, onto), last.step);
}

static PlaceId ancestor_at(const Places *places, PlaceId place, uint32_t depth) {
    while (place_at(places, place)->depth > depth) place = place_at(places, place)->parent;
    return place;
}

bool place_contains(const Places *places, PlaceId outer, PlaceId inner) {
    return ancestor_at(places, inner, place_at(places, outer)->depth) == outer;
}

static bool is_indexed(Step step) {
    return step.kind == STEP_ELEMENT || step.kind == STEP_RANGE;
}

bool places_overlap(const Places *places, PlaceId left, PlaceId right) {
    if (place_at(places, left)->variable != place_at(places, right)->variable) return false;
    left = ancestor_at(places, left, place_at(places, right)->depth);
    right = ancestor_at(places, right, place_at(places, left)->depth);
    // Going up, so that the step nearest the root decides: below a vague step, the paths cannot be compared.
    bool overlap = true;
    for (; left != right; left = place_at(places, left)->parent, right = place_at(places, right)->parent) {
        Step one = place_at(places, left)->step;
        Step other = place_at(places, right)->step;
        if (is_indexed(one) && is_indexed(other))
            overlap = one.low < other.high && other.low < one.high && (overlap || one.kind != other.kind);
        else if (one.kind != other.kind || one.kind == STEP_WITHIN || one.kind == STEP_BEYOND)
            overlap = true;
        else if (one.low != other.low)
            overlap = false;
    }
    return overlap;
}
