// In `Each(Items, Print)` the caller knows what `Each` will call, and so need not count every function of that type.
#pragma once

#include "queries/ownership/summaries/runs.h"

// A bit for each parameter that the body calls and never replaces, by its position. The key is a definition.
DECLARE_QUERY(called_parameters, InstanceId, uint64_t);
// Whether an EXPR_CALL_VALUE is of one of these parameters.
bool call_is_of_parameter(const Expr *call, uint64_t parameters);

// As call_runs, with the callbacks as runs of their own if they are all written out. `owner` has the call in its body.
Runs call_runs_with_callbacks(Db *db, InstanceId owner, const Expr *call);
