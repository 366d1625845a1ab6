// Mutability, moves and borrows. These checks read typed trees, and evaluation does not wait for them.
#pragma once

#include "queries/values/values.h"

// Whether a method or an accessor needs an exclusive receiver. It reads the function's body, and those that the body
// calls on places rooted at `self`.
bool receiver_is_mutable(Db *db, ItemId function);

// Whether a node of this kind can set code running, or hand it to something that will.
static inline bool expr_kind_reaches_code(ExprKind kind) {
    return kind == EXPR_CALL || kind == EXPR_FUNCTION || kind == EXPR_LAMBDA || kind == EXPR_VIEW ||
           kind == EXPR_WIDEN || kind == EXPR_DEFAULT;
}

// The user's methods that a view, a widened error, a default or a generic function of the library may call. Without
// `arguments` it answers for the nodes that are concrete in their body, and with them for the rest. In scratch memory.
InstanceList expr_unnamed_methods(Db *db, const Expr *expr, TypeList arguments);

// Adopts the checks of a body as it is written. The key is that of its checked_body, or a required expression.
void ownership_adopt_definition(Db *db, InstanceId definition);
// Adopts the checks of a generic body that depend on the arguments of this instance.
void ownership_adopt_instance(Db *db, InstanceId instance);
// The same for an instance of a user's generic type.
void ownership_adopt_type(Db *db, TypeId type);
