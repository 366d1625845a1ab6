// Whether a method needs an exclusive receiver: the least fixed point of what bodies do to `self`.
#pragma once

#include "queries/values/values.h"

// Orders definitions, arbitrarily but for good. A search of the call graph from one function takes the finished answer
// of each callee that precedes it, and looks into only the others. So recursion closes no cycle of queries, and as the
// order is a hash, the searches along a chain of n calls take n log n steps in all.
static inline bool definition_precedes(InstanceId one, InstanceId other) {
    return one.hash < other.hash;
}

// What one body does to its receiver.
typedef struct {
    bool changes;
    bool moves;
    InstanceList methods; // the definitions that it calls on places rooted at `self`
} ReceiverUse;

// The keys are definitions.
DECLARE_QUERY(receiver_use, InstanceId, ReceiverUse);
void receiver_use_fingerprint(Fingerprint *sum, const ReceiverUse *use);
DECLARE_QUERY(receiver_changes, InstanceId, bool);
// Whether it can move from a field of `self`, if only to put another value there.
DECLARE_QUERY(receiver_moves, InstanceId, bool);

// For an EXPR_CALL whose receiver is borrowed.
bool call_changes_receiver(Db *db, const Expr *call);
