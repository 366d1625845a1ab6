// Statics that are lent to another static, whose initializer borrows them as `ref mut`.
#pragma once

#include "queries/ownership/flow/graph.h"

// Reports each use of a lent static after which the same body may use its holder.
void lent_check(Graph *graph);
