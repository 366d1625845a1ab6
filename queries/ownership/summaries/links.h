// What a body reaches outside itself. The facts that are solved over many bodies read these, and not the bodies.
#pragma once

#include "queries/ownership/summaries/receivers.h"

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t is_changed;
} StaticUse;
HASHED_END

typedef Span(StaticUse) StaticUses;

// Callees are definitions with bodies, outside the library.
typedef struct {
    InstanceList callees;
    InstanceList summarized; // those whose summaries it needs
    StaticUses statics;      // mutable ones
} Links;

DECLARE_QUERY(body_links, InstanceId, Links);
void links_fingerprint(Fingerprint *sum, const Links *links);

// The mutable statics that a function or anything that it calls may touch.
DECLARE_QUERY(touched_statics, InstanceId, StaticUses);
void static_uses_fingerprint(Fingerprint *sum, const StaticUses *uses);
