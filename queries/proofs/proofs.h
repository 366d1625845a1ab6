// The rules that need constants or reachability. They read typed trees, and evaluation does not wait for them.
#pragma once

#include "queries/types/body.h"

// Adopts the rules of flow and the proofs of a body as it is written, for any instance of it or a required expression.
void proofs_adopt_definition(Db *db, InstanceId instance);
// Adopts the guarantees that an instance's attributes make, and those of the lambdas in its body, which is valid.
void proofs_adopt_guarantees(Db *db, InstanceId instance, const Body *body);
