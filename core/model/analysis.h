// The whole-program facts, for people and tools. The front end owns the names, and the request's arena the rest.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

typedef enum {
    FATE_LIVE,
    FATE_FOLDED,       // live but for optional folding
    FATE_COMPILE_TIME, // only required evaluations refer to it
    FATE_PRUNED,
} Fate;

// Other symbols are named by their indexes, and by that plus 1 where there may be none.
typedef struct {
    Text name;
    Fate fate;
    bool is_static;
    bool in_library;
    const char *root; // why it is one, or NULL
    uint32_t parent;  // on a shortest path from a root

    bool is_reentrant;
    uint32_t next_on_cycle;
    uint32_t shared_by[2]; // two roots, of which one is a handler

    bool is_mutable;
    bool changes_when_shared;
    bool is_destroyed;
    Array(uint32_t) writers;
} AnalysedSymbol;

typedef Array(uint32_t) Callees;

typedef struct {
    Span(AnalysedSymbol) symbols; // the live ones first
    size_t live_count;
    // Of each live symbol, and then of each class of indirect calls, whose indexes start at `live_count`.
    Span(Callees) callees;
} ProgramAnalysis;
