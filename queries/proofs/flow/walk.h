// What the files of flow/ share while they follow one body.
#pragma once

#include "core/base/map.h"
#include "queries/proofs/flow/state.h"

// A local, or a fixed part or the referent of a path. Its number is the key of the facts about it; 0 is no path.
typedef struct {
    uint32_t parent;
    uint32_t first_part;
    uint32_t next_part;
    bool ever_changes; // known once a `defer` has been met
} Path;

// The operations that may go to one EXPR_CATCH.
typedef struct {
    State state;
    Array(const Expr *) sources;
} Arrivals;

typedef struct {
    Db *db;
    Prover *prover;
    State state;
    State *breaks;      // merged over those of the innermost loop
    State *fallthrough; // into the next case of the innermost switch
    uint32_t lambda;
    Operations operations;
    Arrivals **arrivals; // for each local that a catch binds

    Array(Path) paths;
    Map path_numbers;
    size_t changes; // how many the walk has passed
    bool knows_changes;
    Fact mark; // the one fact under a key that only says yes or no
} Walk;

typedef struct {
    State yes;
    State no;
} Branches;

// statements.c
void walk_node(Walk *walk, const Expr *expr);
// Walks a node from the given state, and gives the state after it.
State walk_from(Walk *walk, State state, const Expr *expr);

// conditions.c
Branches walk_test(Walk *walk, const Expr *test);
// The same for the whole condition of an `if` or a `while`, which may be constant.
Branches walk_condition(Walk *walk, const Expr *condition);

// match.c and handlers.c
// Walks the arms, and leaves the state after them. `is_possible` may be NULL, for all.
void walk_arms(Walk *walk, const Expr *match, const bool *is_possible);
void walk_match(Walk *walk, const Expr *node);
void walk_try(Walk *walk, const Expr *try);

// paths.c
uint32_t path_of_local(Walk *walk, uint32_t local);
// 0 for a place in a static, an element or a temporary, of which no facts are kept.
uint32_t path_of(Walk *walk, const Expr *place);
Fact *path_facts(Walk *walk, const Expr *place);
// The local that a place is, through aliases, if it was declared without a value; else 0.
uint32_t path_unfilled_local(const Walk *walk, const Expr *place);
// Notes that such a local has a value. No change undoes that.
void path_fill(Walk *walk, State *state, const Expr *place);
bool path_may_be_empty(Walk *walk, const Expr *place);
// Ends the facts about what this node changes; about all that a loop changes; about what may change before a deferred
// block runs.
void path_forget_change(Walk *walk, const Expr *expr);
void path_forget_changes_within(Walk *walk, const Expr *root);
void path_forget_for_later(Walk *walk, const Expr *block);
