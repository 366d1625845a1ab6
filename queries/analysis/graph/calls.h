// The live call graph as dense arrays, in scratch memory. The live set's members are its first nodes. Each later node
// is a class of indirect calls, and leads to the functions that those may reach, so the edges stay linear in number.
#pragma once

#include "core/model/analysis.h"
#include "queries/analysis/graph/graph.h"

typedef struct {
    LiveIndex index;
    Array(Callees) nodes;
} CallGraph;

CallGraph call_graph(Db *db, LiveKey key);

static inline bool call_graph_is_member(const CallGraph *graph, uint32_t node) {
    return node < graph->index.set->members.count;
}
