// Where a body assigns a `let mut` static, borrows it mutably or takes its `Ptr`. The IR does not say, as it has one
// kind of address, and cannot wait for the mutability of receivers to be inferred.
#pragma once

#include "queries/analysis/facts/facts.h"

typedef Span(NodeRef) NodeList;

// The nodes that name the statics, sorted. The key is a definition.
DECLARE_QUERY(static_changes, InstanceId, NodeList);

// Whether one of the user's methods takes `Ptr` of its receiver, or calls one that does. Such a receiver is only
// shared, yet may be written. The key is a definition.
DECLARE_QUERY(receiver_is_addressed, InstanceId, bool);

// For an IR_STATIC of the function.
bool changes_include(Db *db, InstanceId function, const IrInstruction *address);
