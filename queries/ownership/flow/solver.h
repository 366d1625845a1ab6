// Forward analysis of a Graph. A state is the set of facts that may hold; an analysis drops those about dead
// variables, so the cost follows what is moved or borrowed at one time, and not the size of the function.
#pragma once

#include "queries/ownership/flow/liveness.h"

// The first four fields identify it. What they mean is up to the analysis.
typedef struct {
    PlaceId cell;
    PlaceId place;
    uint8_t kind;
    uint8_t mode;
    bool is_certain; // it holds on every path
    const Event *cause;
} Fact;

// As a state, it is sorted.
typedef Array(Fact) Facts;

void facts_add(Arena *arena, Facts *state, Fact fact);

// Removes each `fact` for which the condition holds.
// NOLINTBEGIN(bugprone-macro-parentheses): `fact` is the name being declared
#define FACTS_REMOVE(fact, state, condition)                                                                           \
    do {                                                                                                               \
        size_t kept_facts = 0;                                                                                         \
        FOR_EACH (fact, *(state)) {                                                                                    \
            if (!(condition)) (state)->items[kept_facts++] = *fact;                                                    \
        }                                                                                                              \
        (state)->count = kept_facts;                                                                                   \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    void *context;
    // False if no run gets past the event. Each event that is reached is stepped once with `is_settled`.
    bool (*step)(void *context, Facts *state, const Event *event, bool is_settled);
    void (*prune)(void *context, Facts *state, Point point);
} Analysis;

// Gives whether each block is reached, in scratch memory.
const bool *solver_run(const Graph *graph, Analysis analysis);
