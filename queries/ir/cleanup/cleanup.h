// The one last-in, first-out list of values to destroy and `defer` blocks to run, as it stands at the code being
// emitted. Jumps out of scopes share their code: an entry is emitted once for each exit that passes it.
#pragma once

#include "queries/ir/cleanup/paths.h"

typedef enum {
    ENTRY_VALUE,   // of a local or a temporary
    ENTRY_HELD,    // a finished part of a call or a literal that is not complete yet
    ENTRY_STORAGE, // `count` elements on the heap, which hold no values by then
    ENTRY_DEFER,   // at the top level of its function
    ENTRY_KEPT,    // `roamer`, unless a `defer` has taken it over
    ENTRY_MARKER,  // the lowest place in the list that a roamer can have
} EntryKind;

struct Entry {
    EntryKind kind;
    TypeId type;
    IrReg address;
    IrReg count;
    PathId path;
    uint32_t roamer;
    const Expr *block;
    IrReg guard; // a variable that is true while the entry is live; absent if it always is
    // These are filled in by cleanup_push.
    NodeRef node;
    uint32_t id;     // changes with the entries below it
    uint32_t marker; // the height of the nearest marker at or below it; 0 if there is none
    IrReg time;      // the roaming clock when it was registered
};

static inline uint32_t cleanup_height(const Translator *t) {
    return (uint32_t)t->entries.count;
}

void cleanup_push(Translator *t, Entry entry);
// Registers a value if its end runs code.
void cleanup_own(Translator *t, EntryKind kind, TypeId type, IrReg address, PathId path);
// Cancels the held entries in from..<to.
void cleanup_release(Translator *t, uint32_t from, uint32_t to);
// The end of a scope: runs the entries above `height`, and removes them.
void cleanup_unwind(Translator *t, uint32_t height);

// An exit at the present height. Its maker places its label.
Exit cleanup_exit(Translator *t);
void cleanup_leave(Translator *t, Exit exit);

// A part that converts what it moves, and so is evaluated when the move commits.
typedef struct {
    const Expr *part;
    IrReg into;
} Conversion;

// The parts of a call or a literal. They are owned here, and places marked `<-` are only reserved, until all are ready.
typedef struct {
    uint32_t height;
    Array(PathId) moves;
    Array(Conversion) conversions;
} Transaction;

Transaction transaction_begin(Translator *t);
// Whether the part moves from a place, so that it is only reserved.
bool transaction_reserves(const Translator *t, const Expr *part);
// Gives the part's value, which is built at `into` if that is given.
IrReg transaction_add(Translator *t, Transaction *transaction, const Expr *part, IrReg into);
// Adds a value that has been made already.
void transaction_hold(Translator *t, TypeId type, IrReg value);
void transaction_commit(Translator *t, const Transaction *transaction);
// The place that the part moves from, or NULL.
const Expr *transaction_source(const Translator *t, const Expr *part);
