#include "queries/proofs/flow/state.h"

enum { BRANCHES = 3 };

// A tree in which the digits of a key lead to its node. A change copies the nodes on the way.
struct FactTable {
    Fact *facts;
    const FactTable *below[BRANCHES];
};

Fact *state_facts(const State *state, uint32_t key) {
    const FactTable *table = state->facts;
    for (; table && key; key = (key - 1) / BRANCHES) table = table->below[(key - 1) % BRANCHES];
    return table ? table->facts : NULL;
}

static const FactTable *table_with(Db *db, const FactTable *table, uint32_t key, Fact *facts) {
    FactTable copy = table ? *table : (FactTable){0};
    if (key) {
        const FactTable **below = &copy.below[(key - 1) % BRANCHES];
        *below = table_with(db, *below, (key - 1) / BRANCHES, facts);
    } else {
        copy.facts = facts;
    }
    return arena_copy(db_scratch(db), &copy, sizeof copy);
}

void state_set_facts(Db *db, State *state, uint32_t key, Fact *facts) {
    if (state_facts(state, key) != facts) state->facts = table_with(db, state->facts, key, facts);
}

Fact *state_learn(Db *db, State *state, uint32_t key, Fact fact) {
    Fact *learned = arena_copy(db_scratch(db), &fact, sizeof fact);
    Fact *previous = state_facts(state, key);
    learned->first = learned->leap = learned;
    if (previous) {
        const Fact *leap = previous->leap;
        learned->previous = previous;
        learned->first = previous->first;
        learned->depth = previous->depth + 1;
        learned->leap = previous->depth - leap->depth == leap->depth - leap->leap->depth ? leap->leap : previous;
    }
    state_set_facts(db, state, key, learned);
    return learned;
}

void state_presume(Db *db, State *state, const Expr *condition, bool truth) {
    Premise premise = {.condition = condition, .truth = truth, .previous = state->premise};
    state->premise = arena_copy(db_scratch(db), &premise, sizeof premise);
}

static Fact *earlier_fact(Fact *fact, uint32_t depth) {
    while (fact->depth > depth) fact = fact->leap->depth >= depth ? fact->leap : fact->previous;
    return fact;
}

static Fact *common_facts(Fact *left, Fact *right) {
    if (!left || !right || left->first != right->first) return NULL;
    left = earlier_fact(left, right->depth);
    right = earlier_fact(right, left->depth);
    while (left != right) {
        bool leaps = left->leap != right->leap;
        left = leaps ? left->leap : left->previous;
        right = leaps ? right->leap : right->previous;
    }
    return left;
}

static const FactTable *common_table(Db *db, const FactTable *left, const FactTable *right) {
    if (!left || !right) return NULL;
    if (left == right) return left;
    FactTable common = {.facts = common_facts(left->facts, right->facts)};
    for (size_t i = 0; i < BRANCHES; i++) common.below[i] = common_table(db, left->below[i], right->below[i]);
    if (memcmp(&common, left, sizeof common) == 0) return left;
    if (memcmp(&common, right, sizeof common) == 0) return right;
    return memcmp(&common, &(FactTable){0}, sizeof common) == 0 ? NULL
                                                                : arena_copy(db_scratch(db), &common, sizeof common);
}

static Premise *either_premise(Db *db, Premise *left, Premise *right) {
    if (!left || !right) return NULL;
    if (left == right) return left;
    return arena_copy(db_scratch(db), &(Premise){.previous = left, .alternative = right}, sizeof(Premise));
}

State state_merge(Db *db, State left, State right) {
    if (left.reach != right.reach) return left.reach > right.reach ? left : right;
    if (left.reach == REACH_NEVER) return (State){0};
    return (State){.reach = left.reach,
                   .facts = common_table(db, left.facts, right.facts),
                   .premise = either_premise(db, left.premise, right.premise)};
}
