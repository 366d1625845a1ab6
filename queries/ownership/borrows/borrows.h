// Non-lexical borrow checking. One forward analysis finds, for each place that holds references, what they point at
// and which loans they keep alive; it gives both a body's errors and its summary.
#pragma once

#include "queries/ownership/flow/liveness.h"
#include "queries/ownership/summaries/summary.h"

// `function` is the definition or the instance whose body it is. Gives whether something generic runs while a static is
// borrowed, so that each instance must be checked too.
bool borrows_check(Graph *graph, Liveness *liveness, InstanceId function);
// Reports nothing. In scratch memory, unsorted and with repeats.
Effects borrows_summarize(Graph *graph, InstanceId definition, const OpenGroup *group);
