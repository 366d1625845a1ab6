// What the files of the borrow checker share.
//
// Conflicts are decided on places as they are written, as in `(*r).x`: a borrow through a reference inherits that
// reference's loans, which protect what lies behind it. What references hold, where they are stored, and what escapes
// are decided on resolved places, which start at the storage itself or at a VARIABLE_ENTRY.
#pragma once

#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/flow/solver.h"

// A fact says what the value in the resolved place `cell` may hold.
typedef enum {
    HELD_LOAN,    // a loan of the written `place`; `mode` is its LoanKind
    HELD_TARGET,  // a reference to the resolved `place`; `mode` says that it is mutable
    HELD_CONTENT, // whatever the caller's `place` held on entry
    HELD_SEAL,    // a move-only closure
    HELD_SPENT,   // what is left when a pattern or a `return` has taken one
    HELD_OWNER,   // a value whose end runs a `free`; only if the checker `follows_owners`
} HeldKind;

typedef enum {
    ACCESS_READ,
    ACCESS_MEASURE,
    ACCESS_EXCLUSIVE, // a mutable borrow, or any change that keeps the object
    ACCESS_MOVE,
    ACCESS_REPLACE, // an assignment or a `discard`, which leaves referents alone
    ACCESS_RESET,
} Access;

typedef struct {
    Db *db;
    Graph *graph;
    Places *places;
    Liveness *liveness;
    const OpenGroup *group;
    bool is_summarizing;
    bool follows_owners;
    Effects effects;
    Map reported;     // nodes
    uint32_t *stamps; // for each variable, the last pruning that kept it
    uint32_t stamp;

    // The event being stepped.
    Facts *state;
    const Event *event;
    bool is_settled;
    // What following a place found, and the facts that the event will add. They are kept only to reuse their memory.
    Indexes cells;
    Facts loans;
    Facts held;
    Facts made;
} Checker;

// origins.c

// Finds the `cells` that a written place may denote, and the `loans` that a borrow of it inherits. They cover only the
// part that the path names if it `narrows`. Those taken on before `forget_depth` steps are left out.
void origins_follow(Checker *self, PlaceId place, bool narrows, uint32_t forget_depth);
// Adds to `out` what the value in a resolved place holds, as facts about `into`.
void origins_read(Checker *self, PlaceId cell, PlaceId into, Facts *out);
// The same for a written place, into `made`.
void origins_copy(Checker *self, PlaceId place, PlaceId into);
// Puts in `made` a reference to what was last followed.
void origins_refer(Checker *self, PlaceId into, bool is_mutable);
// Where facts about a resolved place are kept: elements are not told apart.
PlaceId origins_cell(Checker *self, PlaceId place);
// Adds `made` to the state, but for what would outlive its referent there, and empties it.
void origins_commit(Checker *self);

// conflicts.c
void conflicts_check(Checker *self, PlaceId place, Access access);
// Before the variables of an EVENT_END are removed.
void conflicts_check_end(Checker *self);
bool variable_ends(const Checker *self, PlaceId place);
// Whether a fact points into this call's own storage.
bool fact_is_local(const Checker *self, const Fact *fact);
// Checks a fact that goes to the result, the caller's storage or a static.
void escapes_check(Checker *self, const Fact *fact);
// Whether a borrow forbids moving from the place.
bool is_pinned(const Checker *self, PlaceId place);
// Checks the copy of what is in `held`.
void seals_check(Checker *self);
void statics_check_call(Checker *self);
void statics_check_destruction(Checker *self, TypeId type);

// effects.c
void effects_apply_call(Checker *self);
// Notes something that the function does to the caller's place, if `from` is one.
void effects_note(Checker *self, EffectKind kind, PlaceId from);
void effects_note_exit(Checker *self);
