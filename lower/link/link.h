// The one interface to linking. A linker receives object code and data in units, with the places that lines are
// rebased to; it may keep what it made of a unit, so that an unchanged one need not be supplied again.
#pragma once

#include "core/base/map.h"
#include "lower/cache.h"
#include "lower/lower.h"
#include "lower/object/object.h"
#include "lower/target.h"

typedef struct Image Image;
typedef struct ImageUnit ImageUnit;
typedef struct Shelf Shelf;

// Where a member of some object code stands today.
typedef struct {
    const CodeFile *file;
    const PlacedFunction *placed;
} Place;

typedef struct {
    CacheEntry *packed;  // an ObjectCode; NULL if the linker still has it
    const Place *places; // one for each member
} PlacedCode;

// A source file, an optimised unit or the runtime. The version in its key covers all that it holds.
typedef struct {
    CacheKey key;
    Array(PlacedCode) code;
    Span(PlacedData) data;
    // The linker's own form of it: for LLD, or in an image.
    CacheEntry *prepared;
    ImageUnit *linked;
    Map atom_numbers; // by version, plus one
} LinkUnit;

typedef enum {
    PRODUCT_EXECUTABLE,
    PRODUCT_IMAGE, // firmware, with its start-up code
    PRODUCT_OBJECT,
    PRODUCT_ARCHIVE,
} Product;

// Whoever makes a Link owns its units and releases their entries.
typedef struct {
    const Target *target;
    const LowerOptions *options;
    const CodeProgram *program;
    Product product;
    bool uses_c_library;
    Cache *cache;
    Arena *arena;
    Array(LinkUnit) units;
    const char *output;
    unsigned mode;
    Shelf *shelf;
    Image *image;   // NULL if LLD links
    bool needs_lld; // the server's linker gave up, so the build must be planned again with `always_uses_lld`
} Link;

// Chooses the linker. Each link that is begun is ended.
void link_begin(Link *link);
void link_end(Link *link);

// Adds a unit that is a relocatable file already.
void link_add_object(Link *link, Text object);

// Whether the linker still has this version of the unit, whose code and data may then be left out.
bool link_recall(const Link *link, LinkUnit *unit);
// Likewise for one function of a unit that it does not have. Its place must still be given.
bool link_recall_function(const Link *link, const LinkUnit *unit, const PlacedFunction *placed);
// Replaces the output, or only its time if it is still the file that these units gave. Sets only the result's status
// and text.
LowerResult link_executable(Link *link);
