// What one run does by itself, and what it sets running. The facts that are solved over many bodies read these, and
// not the bodies.
#pragma once

#include "queries/ownership/summaries/runs.h"

enum {
    USE_READS = 1 << 0, // anything but assigning all of it
    USE_CHANGES = 1 << 1,
    USE_HOLDS = 1 << 2, // its type can hold a borrow
};

HASHED_BEGIN
// Of a user's static that is mutable, or can hold a borrow.
typedef struct {
    InstanceId instance;
    uint64_t flags;
} StaticUse;
HASHED_END

typedef Span(StaticUse) StaticUses;

typedef struct {
    StaticUses statics;
    Runs runs;
    // What it makes callable. One that goes through nothing is code that never runs here, but may make more.
    Candidates candidates;
    bool resets; // it may end the allocations of an arena that is no local
} Links;

// A dispatched run has none.
DECLARE_QUERY(run_links, Run, Links);
void links_fingerprint(Fingerprint *sum, const Links *links);

// Sorts the uses and merges those of one static. Gives how many remain.
size_t static_uses_merge(StaticUse *uses, size_t count);
