// What is known of one function's values, and the code that remains once that is used. It is still Semantic IR.
#pragma once

#include "queries/ir/instance_ir.h"
#include "queries/values/values.h"

// What the solver may use. Any other value is the id of a sorted list of `let mut` statics that nothing writes, whose
// reads then fold as well.
enum {
    USING_CONSTANTS, // constants and plan facts, which alone decide validity
    USING_CALLS,     // also the results of calls with known arguments
};

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t using;
} Variant;

// A run-time use of a `bit[N]` that only some back ends have.
typedef struct {
    NodeRef node;
    uint32_t width;
} OddWidth;
HASHED_END

// The `detail` of an IR_STATIC that remains.
enum { STATIC_IS_READ, STATIC_IS_CHANGED };

typedef struct {
    InstanceIr ir;       // without code if the function is ill-typed, and without a fingerprint
    InstanceList wanted; // `let mut` statics whose values it would have used
    Span(OddWidth) odd_widths;
} Simplified;

// In scratch memory. Nothing is asked for on behalf of a block that cannot run.
Simplified facts_simplify(Db *db, Variant variant);

InstanceList using_statics(Db *db, uint64_t using);
bool using_has(Db *db, uint64_t using, InstanceId constant);
uint64_t using_with(Db *db, uint64_t using, InstanceList constants);
