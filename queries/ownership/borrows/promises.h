// What a function must keep to if its callers cannot see it: through a function value, a view or a constraint.
#pragma once

#include "queries/ownership/places/standing.h"

// Reports a node that hides a function which keeps a reference that it is given, lets out a borrow of a mutable static,
// leaves a field moved, or changes what it formats. Without an `instance` it looks at what is concrete in the body, and
// with one at the rest.
void promises_check(const BodyView *view, const Expr *expr, InstanceId instance);
