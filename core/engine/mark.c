// Marking: following a change up the reverse edges, to say which results can no longer be taken on trust.
#include "core/engine/steps.h"

// A cycle stands or falls as a whole, so a firewall that is a member of one stops nothing.
static bool stops_marking(const Engine *engine, const Node *node) {
    return node_table(engine, node)->definition.kind == QUERY_FIREWALL && !engine_notes_of(node).cycle;
}

static void mark_readers(Engine *engine, const Node *node, const bool changed[PART_COUNT]) {
    for (uint32_t i = 0; i < node->dependent_count; i++) {
        Edge edge = node->dependents[i];
        Node *reader = engine->nodes.items[edge.node];
        if (!changed[edge.part] || !reader->clean) continue;
        reader->clean = false;
        if (reader->must_run) reader->cause = node->number + 1; // it will not be verified
        if (stops_marking(engine, reader)) {
            engine_add_pending(engine, reader);
        } else {
            ARRAY_PUSH(&engine->arena, &engine->marking, reader);
        }
    }
}

void engine_mark_dependents(Engine *engine, const Node *node, const bool changed[PART_COUNT]) {
    static const bool EITHER_PART[PART_COUNT] = {true, true};
    mark_readers(engine, node, changed);
    while (engine->marking.count) mark_readers(engine, engine->marking.items[--engine->marking.count], EITHER_PART);
}
