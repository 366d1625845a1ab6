// What is known at one point of a body. A state is a small value over structures that never change, so saving one costs
// nothing, and merging two costs what they differ in. All of it is in scratch memory.
#pragma once

#include "queries/proofs/operations/prover.h"

typedef enum {
    REACH_NEVER,
    // Control cannot come here, but the rule for unreachable statements may not say so, or has said it already.
    REACH_DOUBTFUL,
    REACH_SURELY,
} Reach;

typedef struct FactTable FactTable;

// A zeroed State is unreachable, and merging with it changes nothing.
typedef struct {
    Reach reach;
    const FactTable *facts;
    Premise *premise;
    const Expr *stopper; // if it is unreachable, the statement or constant condition that makes it so, or NULL
} State;

// The facts under a key, which is a small number.
Fact *state_facts(const State *state, uint32_t key);
void state_set_facts(Db *db, State *state, uint32_t key, Fact *facts);
// Puts a fact before the others under the key, and gives it.
Fact *state_learn(Db *db, State *state, uint32_t key, Fact fact);
void state_presume(Db *db, State *state, const Expr *condition, bool truth);
// What holds whichever of the two ways control came.
State state_merge(Db *db, State left, State right);
