#include "queries/analysis/graph/calls.h"

// The class of calls into C, which may call back any function that it was given.
enum { CLASS_OF_C = 2 };

static uint32_t class_node(Db *db, CallGraph *graph, Map *classes, uint64_t class) {
    uint64_t *node = map_slot(db_scratch(db), classes, class);
    if (!*node) {
        *node = graph->nodes.count;
        PUSH(db, &graph->nodes, (Callees){0});
    }
    return (uint32_t)*node;
}

static void connect(Db *db, CallGraph *graph, uint32_t caller, uint32_t callee) {
    PUSH(db, &graph->nodes.items[caller], callee);
}

CallGraph call_graph(Db *db, LiveKey key) {
    CallGraph graph = {.index = live_index(db, key)};
    LiveMembers members = graph.index.set->members;
    Map classes = {0};
    for (size_t i = 0; i < members.count; i++) PUSH(db, &graph.nodes, (Callees){0});
    for (uint32_t node = 0; node < members.count; node++) {
        const References *references = live_member_references(db, &members.items[node]);
        if (references->flags & REFERENCES_CALL_C)
            connect(db, &graph, node, class_node(db, &graph, &classes, CLASS_OF_C));
        FOR_EACH (class, references->indirect_calls)
            connect(db, &graph, node, class_node(db, &graph, &classes, *class));
        FOR_EACH (edge, references->edges) {
            if (edge->kind != REFERENCE_FUNCTION) continue;
            const LiveMember *target = live_find(&graph.index, edge->instance);
            INVARIANT(target);
            uint32_t callee = (uint32_t)(target - members.items);
            if (edge->manner & EDGE_CALLS) connect(db, &graph, node, callee);
            if (!(edge->manner & EDGE_TAKES)) continue;
            const References *taken = live_member_references(db, target);
            uint64_t class =
                taken->flags & REFERENCES_ENTERED_BY_C ? CLASS_OF_C : call_class(taken->shape, edge->table_tag);
            connect(db, &graph, class_node(db, &graph, &classes, class), callee);
        }
    }
    return graph;
}
