// Mutability, moves and borrows. These checks read typed trees, and evaluation does not wait for them.
#pragma once

#include "queries/types/instance.h"

// Whether a method or an accessor needs an exclusive receiver. It reads the function's body, and those that the body
// calls on places rooted at `self`.
bool receiver_is_mutable(Db *db, ItemId function);

// Adopts the checks of a body as it is written. The key is that of its checked_body, or a required expression.
void ownership_adopt_definition(Db *db, InstanceId definition);
// Adopts the checks of a generic body that depend on the arguments of this instance.
void ownership_adopt_instance(Db *db, InstanceId instance);
