// Which places have facts, and what ends those facts.
#include "queries/ownership/summaries/receivers.h"
#include "queries/proofs/flow/walk.h"

typedef enum { STEP_LOCAL, STEP_FILLED, STEP_REFERENT, STEP_FIELD, STEP_PAYLOAD, STEP_KINDS } Step;

static uint64_t step_key(uint32_t parent, Step step, uint32_t index) {
    return ((uint64_t)parent << 32) + ((uint64_t)index * STEP_KINDS) + step;
}

static uint32_t path_step(Walk *walk, uint32_t parent, Step step, uint32_t index) {
    uint64_t *number = map_slot(db_scratch(walk->db), &walk->path_numbers, step_key(parent, step, index));
    if (*number) return *number;
    if (!walk->paths.count) PUSH(walk->db, &walk->paths, (Path){0});
    *number = walk->paths.count;
    PUSH(walk->db, &walk->paths, (Path){.parent = parent, .next_part = walk->paths.items[parent].first_part});
    if (parent) walk->paths.items[parent].first_part = *number;
    return *number;
}

static const Expr *aliased_place(const Walk *walk, uint32_t local) {
    const Expr *declaration = walk->prover->declarations[local];
    return declaration && declaration->kind == EXPR_ALIAS ? expr_child(declaration, 0) : NULL;
}

uint32_t path_of_local(Walk *walk, uint32_t local) {
    const Expr *aliased = aliased_place(walk, local);
    return aliased ? path_of(walk, aliased) : path_step(walk, 0, STEP_LOCAL, local);
}

uint32_t path_of(Walk *walk, const Expr *place) {
    if (place->kind == EXPR_LOCAL) return path_of_local(walk, place->index);
    uint32_t parent = expr_kind_is_projection(place->kind) ? path_of(walk, expr_child(place, 0)) : 0;
    if (!parent) return 0;
    switch (place->kind) {
    case EXPR_DEREFERENCE: return path_step(walk, parent, STEP_REFERENT, 0);
    case EXPR_FIELD: return path_step(walk, parent, STEP_FIELD, place->index);
    case EXPR_PAYLOAD: return path_step(walk, parent, STEP_PAYLOAD, place->index);
    case EXPR_UNDERLYING: return parent;
    default: return 0;
    }
}

Fact *path_facts(Walk *walk, const Expr *place) {
    return walk->state.facts ? state_facts(&walk->state, path_of(walk, place)) : NULL;
}

uint32_t path_unfilled_local(const Walk *walk, const Expr *place) {
    if (place->kind != EXPR_LOCAL) return 0;
    const Expr *declaration = walk->prover->declarations[place->index];
    if (!declaration) return 0;
    if (declaration->kind == EXPR_ALIAS) return path_unfilled_local(walk, expr_child(declaration, 0));
    bool is_constructed = walk->prover->body->locals.items[place->index].flags & LOCAL_CONSTRUCTED;
    return declaration->kind == EXPR_LET && !expr_optional(declaration, 0) && !is_constructed ? place->index : 0;
}

void path_fill(Walk *walk, State *state, const Expr *place) {
    uint32_t local = path_unfilled_local(walk, place);
    if (local) state_set_facts(walk->db, state, path_step(walk, 0, STEP_FILLED, local), &walk->mark);
}

bool path_may_be_empty(Walk *walk, const Expr *place) {
    uint32_t local = path_unfilled_local(walk, place);
    return local && !state_facts(&walk->state, path_step(walk, 0, STEP_FILLED, local));
}

// The place that a node may give another value, variant or length. A slice can change only elements.
static const Expr *endangered_place(const Expr *expr) {
    const Expr *first = expr_child(expr, 0);
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_ADDRESS: return first;
    case EXPR_BORROW: return (expr->flags & (EXPR_MUTABLE | EXPR_RECEIVER)) == EXPR_MUTABLE ? first : NULL;
    case EXPR_CALL:
        return expr->count && first->kind == EXPR_BORROW && first->flags & EXPR_RECEIVER ? expr_child(first, 0) : NULL;
    default: return NULL;
    }
}

static bool has_facts(const Walk *walk, uint32_t path) {
    for (uint32_t part = walk->paths.items[path].first_part; part; part = walk->paths.items[part].next_part) {
        if (has_facts(walk, part)) return true;
    }
    return state_facts(&walk->state, path);
}

static void forget(Walk *walk, uint32_t path) {
    state_set_facts(walk->db, &walk->state, path, NULL);
    for (uint32_t part = walk->paths.items[path].first_part; part; part = walk->paths.items[part].next_part)
        forget(walk, part);
}

void path_forget_change(Walk *walk, const Expr *expr) {
    const Expr *place = endangered_place(expr);
    if (!place) return;
    walk->changes++;
    uint32_t path = walk->state.facts ? path_of(walk, place) : 0;
    // Whether a method changes its receiver depends on its body, so that is asked only when it matters.
    if (path && has_facts(walk, path) && (expr->kind != EXPR_CALL || call_changes_receiver(walk->db, expr)))
        forget(walk, path);
}

void path_forget_changes_within(Walk *walk, const Expr *root) {
    if (!walk->state.facts) return;
    path_forget_change(walk, root);
    FOR_OPERANDS (child, root, 0) path_forget_changes_within(walk, child);
}

static void find_changes(Walk *walk) {
    walk->knows_changes = true;
    FOR_EACH (expr, walk->prover->body->nodes) {
        const Expr *place = endangered_place(expr);
        uint32_t path = place ? path_of(walk, place) : 0;
        if (path && (expr->kind != EXPR_CALL || call_changes_receiver(walk->db, expr)))
            walk->paths.items[path].ever_changes = true;
    }
}

void path_forget_for_later(Walk *walk, const Expr *block) {
    if (!walk->state.facts) return;
    uint32_t path = path_of(walk, block);
    if (path && state_facts(&walk->state, path)) {
        if (!walk->knows_changes) find_changes(walk);
        for (uint32_t whole = path; whole; whole = walk->paths.items[whole].parent) {
            if (walk->paths.items[whole].ever_changes) forget(walk, path);
        }
    }
    FOR_OPERANDS (child, block, 0) path_forget_for_later(walk, child);
}
