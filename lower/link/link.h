// The one interface to linking. A linker receives object code and data in units, with the places that lines are
// rebased to; it may keep what it made of a unit, so that an unchanged one need not be supplied again.
#pragma once

#include "lower/cache.h"
#include "lower/lower.h"
#include "lower/object/object.h"
#include "lower/target.h"

// Where a member of some object code stands today.
typedef struct {
    const CodeFile *file;
    const PlacedFunction *placed;
} Place;

typedef struct {
    CacheEntry *packed;  // an ObjectCode
    const Place *places; // one for each member
} PlacedCode;

// A source file, an optimised unit or the runtime. The version in its key covers all that it holds.
typedef struct {
    CacheKey key;
    Array(PlacedCode) code;
    Span(PlacedData) data;
    CacheEntry *prepared; // the linker's own form of it
} LinkUnit;

// Whoever makes a Link owns its units and releases their entries.
typedef struct {
    const Target *target;
    const LowerOptions *options;
    Cache *cache;
    Arena *arena;
    Array(LinkUnit) units;
    const char *output;
    unsigned mode;
} Link;

// Whether the linker still has this version of the unit, whose code and data may then be left out.
bool link_recall(const Link *link, LinkUnit *unit);
// Replaces the output, unless it is still the file that these units gave. Sets only the result's status and text.
LowerResult link_executable(Link *link);
