// What the guard of an arm may change, where that matters to its `match`.
#pragma once

#include "queries/ownership/places/standing.h"

// Copying a move-only closure moves it, and a pattern's move commits only when its guard has passed.
// So this gives whether a binding that copies a value of this type lets the guard see the value where it is, and makes
// the copy afterwards. Nothing can tell the difference, unless the guard fails and the value is such a closure.
bool copy_waits_for_guard(const BodyView *view, const Expr *binding, TypeId type, const Expr *guard);

typedef enum {
    GUARD_CHANGES_NOTHING,
    GUARD_CHANGES_PAYLOAD, // through a `ref mut` binding
    GUARD_CHANGES_SUBJECT,
    GUARD_CHANGES_COLLECTION, // that the subject is an element of
} GuardChange;

// The most that the guard of an EXPR_ARM may do to the subject.
GuardChange guard_change(const BodyView *view, const Expr *subject, const Expr *arm);
