// What a body reaches outside itself. The facts that are solved over many bodies read these, and not the bodies.
#pragma once

#include "queries/ownership/summaries/receivers.h"
#include "queries/resolve/names.h"

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t is_changed;
} StaticUse;
HASHED_END

typedef Span(StaticUse) StaticUses;

typedef struct {
    StaticUses statics; // mutable ones
    bool is_indirect;   // it may call through a function value or a view
} Touches;

// Callees are definitions with bodies, outside the library. A `free` that the body may run is one.
typedef struct {
    InstanceList callees;
    InstanceList summarized; // those whose summaries it needs
    Touches touches;
} Links;

DECLARE_QUERY(body_links, InstanceId, Links);
void links_fingerprint(Fingerprint *sum, const Links *links);

// The mutable statics that a function or anything that it calls may touch.
DECLARE_QUERY(touched_statics, InstanceId, Touches);
// The same for all that a module makes callable indirectly: its function values, lambdas and the methods of its views.
DECLARE_QUERY(module_indirect_touches, ModuleId, Touches);
void touches_fingerprint(Fingerprint *sum, const Touches *touches);

// What a call, or the destruction of a value, may touch; in scratch memory.
Touches call_touches(Db *db, const Expr *call);
Touches destruction_touches(Db *db, TypeId type);
