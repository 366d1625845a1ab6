// What the files of the borrow checker share.
//
// Conflicts are decided on places as they are written, as in `(*r).x`: a borrow through a reference inherits that
// reference's loans, which protect what lies behind it. What references hold, where they are stored, and what escapes
// are decided on resolved places, which start at the storage itself or at a VARIABLE_ENTRY.
#pragma once

#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/flow/solver.h"
#include "queries/ownership/summaries/runs.h"

// A fact says what the value in the resolved place `cell` may hold.
typedef enum {
    HELD_LOAN,    // a loan of the written `place`; `mode` is its LoanKind
    HELD_TARGET,  // a reference to the resolved `place`; `mode` says that it is mutable
    HELD_CONTENT, // whatever the caller's `place` held on entry
    HELD_SEAL,    // a move-only closure
    HELD_ONCE,    // a closure whose call gives away a move-only closure
    // From here on a fact is about the cell itself, and does not go along with its value.
    HELD_SPENT,    // what is left when a pattern, a `return` or such a call has taken one
    HELD_OWNER,    // a value whose end may run a user's code; only if the checker `follows_owners`
    HELD_STALE,    // a static's loan of `place` is broken; `mode` says that the loan is from its initializer
    HELD_ASSIGNED, // the static has been assigned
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
    bool follows_holders; // the program has statics that can hold a borrow
    bool follows_once;
    InstanceId function;
    bool depends_on_instance;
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
    Facts stale;
} Checker;

static inline Site event_site(const Checker *self, const Event *event) {
    return body_site(self->graph->view->body, event->expr);
}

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
// Whether an error may be reported at this event, which then counts as done.
bool checker_may_report(Checker *self, const Event *at);
const char *loan_describe(const Checker *self, const Fact *loan);
// Adds to a report where a loan starts, and why it has not ended.
void loan_explain(Checker *self, const Fact *loan);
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

// closures.c
// Checks the copy of what is in `held`.
void closures_check_copy(Checker *self);
// The closures in `made` are copied, but one that is move-only leaves its owner where it may.
void closures_transfer(Checker *self);
void closures_check_use(Checker *self, PlaceId place);
// A new closure will give away what is in `held`.
void closures_note_taken(Checker *self, PlaceId lambda);
// A HELD_ONCE goes where nothing is known of it but this type.
void closures_check_departure(Checker *self, const Fact *once, TypeId type);
// Puts in `made` what the call spends.
void closures_check_call(Checker *self);

// statics.c
bool place_is_static(const Checker *self, PlaceId place);
void statics_start(Checker *self);
void statics_check_call(Checker *self);
void statics_check_value(Checker *self, RunKind kind, TypeId type);
// The event conflicts with a loan that a static holds. The second adds that to the state.
void statics_make_stale(Checker *self, const Fact *loan);
void statics_commit(Checker *self);
// The event reads what a static holds.
void statics_check_holder(Checker *self, PlaceId place);
void statics_check_exit(Checker *self);

// effects.c
void effects_apply_call(Checker *self);
void effects_apply_capture(Checker *self);
// All of a static is assigned, so that it no longer holds what it did.
void effects_assign_static(Checker *self, PlaceId place);
// Notes something that the function does to the caller's place, if `from` is one.
void effects_note(Checker *self, EffectKind kind, PlaceId from);
// Notes a fact that a lambda leaves in one of its captures.
void effects_note_captured(Checker *self, const Fact *fact);
void effects_note_exit(Checker *self);
