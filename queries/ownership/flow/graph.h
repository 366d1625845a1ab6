// One function or lambda as a graph of what happens to places, in order. It lives in scratch memory.
#pragma once

#include "queries/ownership/flow/place.h"
#include "queries/ownership/places/standing.h"

typedef enum {
    VARIABLE_STORAGE, // a local, a parameter or an EXPR_TEMPORARY: it can be borrowed, and it ends with its scope
    VARIABLE_VALUE,   // a value on its way from one node to another
    VARIABLE_STATIC,
    VARIABLE_ENTRY, // what a parameter or a capture held on entry, and through it the caller's storage
} VariableKind;

// Storage is numbered in the order of its declaration, so the end of a scope is "all from this number on".
typedef struct {
    VariableKind kind;
    PlaceId place;
    uint32_t local;      // or 0; of an ENTRY, its parameter's position from 0
    InstanceId instance; // of a static
    TypeId type;         // of storage
    bool is_deferred;    // a `defer` names it, so it outlasts its block
    bool is_lent;        // a capture that the closure keeps for its next call
    bool is_read_at_end; // its destruction can use the borrows that it holds
} Variable;

// Each acts on `place`. Where a value comes out, the borrows in it go to `other`, if that is a place.
typedef enum {
    EVENT_START,   // it has no place
    EVENT_DECLARE, // a new, whole variable that holds no borrow yet
    EVENT_ENTER,   // a parameter gets what the ENTRY `other` holds
    EVENT_VACATE,  // an `empty` union or, with EVENT_IS_FIELD, what `init` has yet to assign
    EVENT_READ,    // all of it
    EVENT_MEASURE, // only its length or its address
    EVENT_TEST,    // its variant; it may be `empty`
    EVENT_COPY,
    EVENT_MOVE,
    EVENT_DISCARD,
    EVENT_BORROW,   // for a `loan`
    EVENT_WRITE,    // the value `other` replaces it
    EVENT_PASS,     // a value goes on, unchecked
    EVENT_KEEP,     // a value is needed until here
    EVENT_SEAL,     // the closure `other` is move-only
    EVENT_CALL,     // with `count` arguments from `first` on; it has no place
    EVENT_CAPTURE,  // the same for the captures of the closure `other`
    EVENT_DEFAULT,  // a default of `type` is made; it has no place
    EVENT_DROP,     // a value of `type` that no variable owns is destroyed; it has no place
    EVENT_END,      // of the storage from variable `first` on; it has no place
    EVENT_RETURN,   // a value becomes the result `other`
    EVENT_EXIT,     // after the last `defer`; its place is the result
    EVENT_PIN,      // a registered `defer` needs it
    EVENT_ASSUME,   // the outcome of a test: `first` is an Assumption
    EVENT_UNMATCHED // no arm took the subject
} EventKind;

typedef enum { ASSUME_AVAILABLE, ASSUME_UNAVAILABLE, ASSUME_EMPTY, ASSUME_FILLED } Assumption;

typedef enum {
    LOAN_SHARED,
    LOAN_EXCLUSIVE,
    LOAN_ITERATION,   // keeps a collection's elements where they are, but lets them be replaced
    LOAN_RESERVATION, // a move that has not committed yet
} LoanKind;

enum {
    // A `defer` is in the graph twice: where it is registered, which is where its places must be available, and where
    // it runs, which is where its accesses can conflict with borrows.
    EVENT_IN_REGISTRATION = 1 << 0,
    EVENT_IN_CLEANUP = 1 << 1,
    EVENT_IS_FINAL = 1 << 2,   // an END that also takes what a `defer` names
    EVENT_IS_FIELD = 1 << 3,   // see VACATE
    EVENT_IS_GENERIC = 1 << 4, // a COPY or MOVE of a type that only some instances can copy
    EVENT_IS_PARTIAL = 1 << 5, // a WRITE that inserts
};

typedef struct {
    uint8_t kind; // EventKind
    uint8_t loan; // LoanKind
    uint16_t flags;
    PlaceId place;
    PlaceId other;
    uint32_t block;
    uint32_t first;
    uint32_t count;
    TypeId type;
    const Expr *expr;    // where to report
    const Expr *subject; // the place as it was written, or NULL
} Event;

typedef Array(uint32_t) Indexes;

typedef struct {
    uint32_t first; // event
    uint32_t end;
    uint32_t rank; // its position in `order`
    Indexes successors;
    Indexes predecessors;
} Block;

// A branch under a test of `is available`, which must be reachable if the test is.
typedef struct {
    uint32_t test;
    uint32_t branch;
    const Expr *statement;
} GuardedBranch;

typedef struct {
    const BodyView *view;
    const Expr *lambda; // or NULL for the body itself
    Places places;
    Array(Variable) variables;
    Array(Event) events;
    Array(Block) blocks;
    Indexes order;     // the blocks as the source has them, the entry first
    Indexes arguments; // of calls: places, or 0 for one that holds no borrow
    Array(GuardedBranch) guarded;
    Map statics;      // their places, by instance
    PlaceId receiver; // `self`, if it is borrowed
    bool has_absence; // something is moved, discarded, vacant or tested for it
    bool has_holders; // something holds a borrow
} Graph;

// Of the body, or of one EXPR_LAMBDA in it.
Graph *graph_build(const BodyView *view, const Expr *lambda);
// Of a static's initializer, with its value as the result.
Graph *graph_of_value(const BodyView *view);
PlaceId graph_static(Graph *graph, InstanceId instance);

static inline Variable *graph_variable(const Graph *graph, PlaceId place) {
    return &graph->variables.items[place_at(&graph->places, place)->variable];
}

// The place that an event acts on, for a message: quoted, or "a temporary".
const char *graph_show(const Graph *graph, const Event *event);
const char *graph_show_variable(const Graph *graph, PlaceId place);
