// The rules that need constants or reachability. They read typed trees, and evaluation does not wait for them.
#pragma once

#include "queries/types/instance.h"

// Adopts the rules of flow and the proofs of a body as it is written, for any instance of it or a required expression.
void proofs_adopt_definition(Db *db, InstanceId instance);
