// `@noPanic`, `@noAlloc`, `@noBlock` and the attributes that imply them, verified through everything that is called.
#pragma once

#include "queries/proofs/guarantees/effects.h"

// Reports each place in a function or a lambda that may break what it promises, with the shortest path from there to
// the cause. A lambda promises not to panic. False if there is such a place.
DECLARE_QUERY(instance_guarantees, InstanceId, bool);
