#include "queries/ownership/flow/solver.h"

#include <string.h>

static int compare_facts(const Fact *left, const Fact *right) {
    if (left->cell != right->cell) return left->cell < right->cell ? -1 : 1;
    if (left->place != right->place) return left->place < right->place ? -1 : 1;
    return left->kind != right->kind ? left->kind - right->kind : left->mode - right->mode;
}

void facts_add(Arena *arena, Facts *state, Fact fact) {
    size_t index = state->count;
    while (index && compare_facts(&state->items[index - 1], &fact) > 0) index--;
    if (index && compare_facts(&state->items[index - 1], &fact) == 0) {
        state->items[index - 1].is_certain |= fact.is_certain;
        return;
    }
    ARRAY_RESERVE(arena, state, 1);
    memmove(state->items + index + 1, state->items + index, (state->count++ - index) * sizeof fact);
    state->items[index] = fact;
}

typedef struct {
    const Graph *graph;
    Arena *arena;
    Analysis analysis;
    Facts *entries; // for each block
    bool *is_reached;
    bool *is_stale;
    Array(Facts) spare; // entries that are done with
    Facts state;
    Facts edge;
    Facts merged;
} Solver;

static void copy_facts(Arena *arena, Facts *to, const Facts *from) {
    to->count = 0;
    if (!from->count) return;
    ARRAY_RESERVE(arena, to, from->count);
    memcpy(to->items, from->items, from->count * sizeof(Fact));
    to->count = from->count;
}

// Whether the entry changed.
static bool join(Solver *solver, Facts *entry, const Facts *edge) {
    bool changed = false;
    solver->merged.count = 0;
    for (size_t old = 0, new = 0; old < entry->count || new < edge->count;) {
        int order = old == entry->count  ? 1
                    : new == edge->count ? -1
                                         : compare_facts(&entry->items[old], &edge->items[new]);
        Fact fact = order <= 0 ? entry->items[old] : edge->items[new];
        bool is_certain = order == 0 && fact.is_certain && edge->items[new].is_certain;
        changed |= order > 0 || is_certain != fact.is_certain;
        fact.is_certain = is_certain;
        ARRAY_PUSH(solver->arena, &solver->merged, fact);
        old += order <= 0;
        new += order >= 0;
    }
    if (changed) copy_facts(solver->arena, entry, &solver->merged);
    return changed;
}

// Whether the end of the block is reached.
static bool run_block(Solver *solver, uint32_t index, bool is_settled) {
    const Block *block = &solver->graph->blocks.items[index];
    Analysis analysis = solver->analysis;
    copy_facts(solver->arena, &solver->state, &solver->entries[index]);
    for (uint32_t event = block->first; event < block->end; event++) {
        if (!analysis.step(analysis.context, &solver->state, &solver->graph->events.items[event], is_settled))
            return false;
        if (solver->state.count) analysis.prune(analysis.context, &solver->state, (Point){index, event + 1});
    }
    return true;
}

// Whether the block must be run again.
static bool follow_edge(Solver *solver, uint32_t block) {
    copy_facts(solver->arena, &solver->edge, &solver->state);
    Point start = {block, solver->graph->blocks.items[block].first};
    if (solver->edge.count) solver->analysis.prune(solver->analysis.context, &solver->edge, start);
    if (solver->is_reached[block]) return join(solver, &solver->entries[block], &solver->edge);
    if (solver->spare.count) solver->entries[block] = solver->spare.items[--solver->spare.count];
    copy_facts(solver->arena, &solver->entries[block], &solver->edge);
    return solver->is_reached[block] = true;
}

// Steps a block if its entry has changed, and gives the rank to go on from.
static size_t advance(Solver *solver, size_t rank, bool is_settled) {
    const Graph *graph = solver->graph;
    uint32_t block = graph->order.items[rank++];
    if (!solver->is_stale[block]) return rank;
    solver->is_stale[block] = false;
    engine_poll(graph->view->db->engine);
    if (!run_block(solver, block, is_settled)) return rank;
    FOR_EACH (next, graph->blocks.items[block].successors) {
        if (!follow_edge(solver, *next)) continue;
        solver->is_stale[*next] = true;
        if (graph->blocks.items[*next].rank < rank) rank = graph->blocks.items[*next].rank;
    }
    return rank;
}

// The rank after the loop that starts at this one; the same rank if none does.
static size_t loop_end(const Graph *graph, size_t start) {
    size_t end = start;
    for (size_t rank = start; rank == start || rank < end; rank++) {
        FOR_EACH (before, graph->blocks.items[graph->order.items[rank]].predecessors) {
            size_t from = graph->blocks.items[*before].rank;
            if (from >= rank && from >= end) end = from + 1;
        }
    }
    return end;
}

static void retire(Solver *solver, uint32_t block) {
    if (solver->entries[block].capacity) ARRAY_PUSH(solver->arena, &solver->spare, solver->entries[block]);
}

// In source order. Only a loop is run to a fixed point first, so only the blocks of one loop keep their entries.
const bool *solver_run(const Graph *graph, Analysis analysis) {
    Arena *arena = graph->places.arena;
    size_t count = graph->blocks.count;
    Solver solver = {.graph = graph, .arena = arena, .analysis = analysis, .entries = ARENA_NEW(arena, Facts, count)};
    solver.is_reached = ARENA_NEW(arena, bool, count);
    solver.is_stale = ARENA_NEW(arena, bool, count);
    solver.is_reached[graph->order.items[0]] = solver.is_stale[graph->order.items[0]] = true;
    for (size_t rank = 0; rank < graph->order.count;) {
        size_t end = loop_end(graph, rank);
        if (end == rank) {
            advance(&solver, rank, true);
            retire(&solver, graph->order.items[rank++]);
        }
        for (size_t next = rank; next < end;) next = advance(&solver, next, false);
        for (; rank < end; rank++) {
            if (solver.is_reached[graph->order.items[rank]]) run_block(&solver, graph->order.items[rank], true);
            retire(&solver, graph->order.items[rank]);
        }
    }
    return solver.is_reached;
}
