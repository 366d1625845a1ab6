// Places as the flow analyses see them: a variable and a path, interned so that equal ids are equal places.
#pragma once

#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/base/map.h"

typedef enum {
    STEP_ROOT,
    STEP_PART,       // field or variant `low`
    STEP_ELEMENT,    // some element in [low, high)
    STEP_RANGE,      // the elements in [low, high), as a slice
    STEP_REFERENT,   // what the reference there points at
    STEP_ALLOCATION, // what the arena there has handed out
    STEP_WITHIN,     // some part of the place, not known which
    STEP_BEYOND,     // anything that can be reached through the references in the place
} StepKind;

HASHED_BEGIN
typedef struct {
    uint16_t kind;       // StepKind
    uint16_t is_mutable; // the reference of a REFERENT or BEYOND is exclusive
    uint32_t low;
    uint32_t high;
} Step;
HASHED_END

#define ANY_ELEMENT ((Step){.kind = STEP_ELEMENT, .high = UINT32_MAX})

// A widened place has no more steps than this.
enum { PATH_LIMIT = 12 };

// 0 is no place.
typedef uint32_t PlaceId;

typedef struct {
    PlaceId parent;
    uint32_t variable;
    Step step;
    // Counts of the steps from the root to here.
    uint32_t depth;
    uint32_t referents; // with BEYOND
    uint32_t elements;  // with RANGE
    uint32_t allocations;
    bool is_shared; // it is behind a shared reference
} PlaceNode;

typedef struct {
    Arena *arena;
    Array(PlaceNode) all;
    Map children;
} Places;

static inline const PlaceNode *place_at(const Places *places, PlaceId place) {
    return &places->all.items[place];
}

PlaceId place_root(Places *places, uint32_t variable);
// One step further, exactly. No place stays none.
PlaceId place_step(Places *places, PlaceId parent, Step step);
// The same, but a long path is cut short with WITHIN or BEYOND, so that loops and recursion make finitely many places.
PlaceId place_widen(Places *places, PlaceId parent, Step step);
PlaceId place_part(Places *places, PlaceId parent, uint32_t index);
PlaceId place_within(Places *places, PlaceId place);
// The place without a last WITHIN.
PlaceId place_bound(const Places *places, PlaceId place);
// Follows from `onto`, widening, the steps that lead from `ancestor` to `place`.
PlaceId place_graft(Places *places, PlaceId place, PlaceId ancestor, PlaceId onto);

// Whether `outer` is `inner` or one of its ancestors.
bool place_contains(const Places *places, PlaceId outer, PlaceId inner);
// Whether they may share storage, or one may be reached through the other.
bool places_overlap(const Places *places, PlaceId left, PlaceId right);
