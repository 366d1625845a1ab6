// Rules about borrows that reach beyond one body.
#pragma once

#include "queries/ownership/places/standing.h"
#include "queries/resolve/names.h"

// Reports a function that is made a value, or a method that is put behind a view, although it keeps a reference that
// it is given; and an error that is widened with a reference in it.
void promises_check(const BodyView *view, const Expr *expr);

// Reports the statics of a module that hold overlapping `ref mut`.
DECLARE_QUERY(module_static_loans, ModuleId, bool);
