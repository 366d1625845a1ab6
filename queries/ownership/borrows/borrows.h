// Non-lexical borrow checking. One forward analysis finds, for each place that holds references, what they point at
// and which loans they keep alive; it gives both a body's errors and its summary.
#pragma once

#include "queries/ownership/flow/liveness.h"
#include "queries/ownership/summaries/summary.h"

// `definition` is the key of the graph's body. Gives whether borrows_check_instance has anything to add.
bool borrows_check(Graph *graph, Liveness *liveness, InstanceId definition);
// Checks the borrows of statics against what a template runs with these arguments.
void borrows_check_instance(Graph *graph, InstanceId instance);
// Reports nothing. In scratch memory, unsorted and with repeats.
Effects borrows_summarize(Graph *graph, InstanceId definition, const OpenGroup *group);
