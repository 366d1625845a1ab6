// Which places own a value at each point: moves, `discard`, `empty`, the fields in an `init`, and what `defer` needs.
#pragma once

#include "queries/ownership/flow/liveness.h"

void availability_check(Graph *graph, Liveness *liveness);
// The places in `self` that may have been moved from when the body returns.
Indexes availability_missing_at_exit(Graph *graph, Liveness *liveness);
