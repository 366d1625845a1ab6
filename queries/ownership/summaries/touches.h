// Which statics a run may touch, through all that it sets running. A dispatched run may be any candidate for it that
// the program makes: a function value of that type, a viewed method for that requirement, or a widened error.
#pragma once

#include "queries/ownership/summaries/links.h"
#include "queries/resolve/names.h"

// Those that a module's code makes, in its own bodies and in the instances that they need.
DECLARE_QUERY(module_candidates, ModuleId, Candidates);
// The key is a dispatched run.
DECLARE_QUERY(run_targets, Run, Runs);

typedef struct {
    StaticUses statics; // sorted
    bool resets;        // as for Links
    bool is_endless;    // the search met a family of instances that has no end, and gave up
} Touches;

DECLARE_QUERY(touched_statics, Run, Touches);
void touches_fingerprint(Fingerprint *sum, const Touches *touches);

// Whether one of them is mutable and can hold a borrow.
DECLARE_QUERY(touches_holder, Run, bool);
