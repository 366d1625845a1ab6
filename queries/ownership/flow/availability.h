// Which places own a value at each point: moves, `discard`, `empty`, the fields in an `init`, and what `defer` needs.
#pragma once

#include "queries/ownership/flow/liveness.h"

void availability_check(Graph *graph, Liveness *liveness);
