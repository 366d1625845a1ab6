// What one function may do by itself, and whom it calls. These are local facts, so recursion is no cycle, and they are
// asked for only on the way from a guarantee.
//
// The library is trusted: its implicit checks are taken to hold. It panics where it says so, allocates where it takes
// storage, and blocks in system calls and in functions marked `@mayBlock`.
#pragma once

#include "queries/types/body.h"

enum { EFFECT_PANIC = 1 << 0, EFFECT_ALLOCATE = 1 << 1, EFFECT_BLOCK = 1 << 2, EFFECT_ANY = (1 << 3) - 1 };

typedef enum {
    HAZARD_EFFECT,
    HAZARD_CALL,    // through a function value whose target is known
    HAZARD_EXCUSED, // whatever the compiler emits for the node counts for nothing, as constants exclude or compute it
} HazardKind;

HASHED_BEGIN
typedef struct {
    uint16_t kind;    // HazardKind
    uint16_t effects; // of HAZARD_EFFECT
    NodeRef node;
    uint32_t lambda;        // that it stands in, or 0
    uint32_t callee_lambda; // of HAZARD_CALL; if there is no `callee`, it is a lambda of the same body
    InstanceId callee;
    Symbol cause; // "this `+` may overflow"
} Hazard;

// Either `effects` for a `cause`, or a call of `callee`. A call has a `cause` if it only may be what runs.
typedef struct {
    NodeRef node;
    uint32_t effects;
    InstanceId callee;
    Symbol cause;
} Action;
HASHED_END

typedef Span(Hazard) Hazards;
typedef Span(Action) Actions;

// What the typed tree shows: the checks that are neither proven nor handled, and the calls through values and views.
DECLARE_QUERY(definition_hazards, InstanceId, Hazards);

// Those, with what only the IR shows: direct calls, destruction and allocation. A generic instance has no IR.
DECLARE_QUERY(instance_actions, InstanceId, Actions);

// The effects that an item's attributes rule out, and the attribute that rules out one of them.
uint32_t effects_ruled_out(Db *db, ItemId item);
const char *effect_attribute(Db *db, ItemId item, uint32_t effect);
// Whether a node of this kind has the value of its first child.
bool expr_kind_passes_value_on(ExprKind kind);
// The lambda that a value is, seen through changes of type alone, or NULL.
const Expr *expr_as_lambda(const Expr *value);
