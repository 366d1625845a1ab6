// Which functions can be entered while they are active: those on call cycles, and those that a handler shares.
#include "queries/analysis/graph/calls.h"

typedef struct {
    uint32_t order;     // of its visit, from 1
    uint32_t lowest;    // the earliest open node that it reaches
    uint32_t component; // 0 while it is open
} Visit;

typedef struct {
    Db *db;
    CallGraph graph;
    Reentry *reentries; // for classes of calls too
    Visit *visits;
    Array(uint32_t) open;
    uint32_t visited;
} Search;

// Components close callees first, so what each callee outside this one leads to is known.
static void conclude(Search *search, uint32_t node) {
    Reentry *reentry = &search->reentries[node];
    FOR_EACH (callee, search->graph.nodes.items[node]) {
        if (search->visits[*callee].component == search->visits[node].component) {
            reentry->next_on_cycle = reentry->toward_cycle = *callee + 1;
            return;
        }
        if (!reentry->toward_cycle && search->reentries[*callee].toward_cycle) reentry->toward_cycle = *callee + 1;
    }
}

// Tarjan's strongly connected components.
static void find_cycles(Search *search, uint32_t node) {
    Visit *visit = &search->visits[node];
    size_t height = search->open.count;
    visit->order = visit->lowest = ++search->visited;
    PUSH(search->db, &search->open, node);
    FOR_EACH (callee, search->graph.nodes.items[node]) {
        const Visit *next = &search->visits[*callee];
        if (!next->order) find_cycles(search, *callee);
        if (!next->component && next->lowest < visit->lowest) visit->lowest = next->lowest;
    }
    if (visit->lowest != visit->order) return;
    for (size_t i = height; i < search->open.count; i++) search->visits[search->open.items[i]].component = visit->order;
    for (size_t i = height; i < search->open.count; i++) conclude(search, search->open.items[i]);
    search->open.count = height;
}

// Roots that are not handlers cannot interrupt one another, so they spread first and count as one.
static void spread_root(Search *search, uint32_t node, uint32_t root, bool is_handler) {
    uint32_t *roots = search->reentries[node].roots;
    if (roots[0] == root + 1 || roots[1] || (roots[0] && !is_handler)) return;
    roots[roots[0] != 0] = root + 1;
    FOR_EACH (callee, search->graph.nodes.items[node]) spread_root(search, *callee, root, is_handler);
}

static void expose(Search *search, uint32_t node) {
    if (search->reentries[node].is_exposed) return;
    search->reentries[node].is_exposed = true;
    FOR_EACH (callee, search->graph.nodes.items[node]) expose(search, *callee);
}

static uint32_t past_class(const Search *search, uint32_t position) {
    if (!position || call_graph_is_member(&search->graph, position - 1)) return position;
    return search->reentries[position - 1].toward_cycle;
}

Reentries compute_live_reentrancy(Db *db, LiveKey key) {
    Search search = {.db = db, .graph = call_graph(db, key)};
    LiveMembers members = search.graph.index.set->members;
    search.reentries = ARENA_NEW(db_scratch(db), Reentry, search.graph.nodes.count);
    search.visits = ARENA_NEW(db_scratch(db), Visit, search.graph.nodes.count);
    for (uint32_t node = 0; node < members.count; node++) {
        RootKind root = members.items[node].root;
        if (!search.visits[node].order) find_cycles(&search, node);
        if (root && root != ROOT_HANDLER) spread_root(&search, node, node, false);
        if (root && root != ROOT_START) expose(&search, node);
    }
    for (uint32_t node = 0; node < members.count; node++) {
        if (members.items[node].root == ROOT_HANDLER) spread_root(&search, node, node, true);
        Reentry *reentry = &search.reentries[node];
        reentry->next_on_cycle = past_class(&search, reentry->next_on_cycle);
        reentry->toward_cycle = past_class(&search, reentry->toward_cycle);
    }
    Reentries reentries;
    KEEP(db, reentries, ((Reentries){search.reentries, members.count}));
    return reentries;
}
