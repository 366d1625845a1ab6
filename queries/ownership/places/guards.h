// Copying a move-only closure moves it, and a pattern's move commits only when its guard has passed.
#pragma once

#include "queries/ownership/places/standing.h"

// Whether an arm's binding, which copies a value of this type, lets the guard see the value where it is and makes the
// copy afterwards. Nothing can tell the difference, unless the guard fails and the value is such a closure.
bool copy_waits_for_guard(const BodyView *view, const Expr *binding, TypeId type, const Expr *guard);
