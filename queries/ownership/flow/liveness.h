// Which variables may still be used. Each is worked out when first asked about, at the cost of its own live range.
#pragma once

#include "queries/ownership/flow/graph.h"

// Just before an event, or at the end of the block if `event` is its `end`.
typedef struct {
    uint32_t block;
    uint32_t event;
} Point;

typedef struct Liveness Liveness;

// In scratch memory.
Liveness *liveness_create(const Graph *graph);
bool liveness_holds(Liveness *liveness, uint32_t variable, Point point);
// The nearest use of the variable's current value after an event, or NULL.
const Event *liveness_next_use(Liveness *liveness, uint32_t variable, const Event *after);
