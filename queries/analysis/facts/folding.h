// Calls with known arguments, tried with the evaluator under a small budget. A failure is no diagnostic.
#pragma once

#include "queries/analysis/facts/facts.h"

// The arguments lie in object 0 of a Value, this far apart. What they point to lies in its other objects.
enum { FOLD_ARGUMENT_STRIDE = 32 };

HASHED_BEGIN
typedef struct {
    uint64_t scalar; // Scalar
    TypeId owned;    // the type of an aggregate that is passed by value, of which the callee gets a copy
} FoldArgument;

// Interned, followed by its FoldArguments, and the ValueObjects, ValueLinks and bytes of their Value.
typedef struct {
    InstanceId callee;
    TypeId result; // `void` if there is none
    uint64_t argument_count;
    uint64_t object_count;
    uint64_t link_count;
    uint64_t byte_count;
} FoldCall;

typedef struct {
    uint64_t call;
    uint64_t using;
} FoldKey;
HASHED_END

typedef struct {
    Value value;       // zeroed if the call is left to run time
    InstanceId wanted; // the `let mut` static that stopped it
} Folded;

// The result is small, and points to nothing but text.
DECLARE_QUERY(folded_call, FoldKey, Folded);
void folded_fingerprint(Fingerprint *sum, const Folded *folded);

// Whether a function always returns, and does nothing on the way but compute its scalar result.
DECLARE_QUERY(function_is_inert, InstanceId, bool);
