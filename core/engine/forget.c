// Giving back the memory of a domain. Nothing outside it reads it, so nothing is marked.
#include "core/base/invariant.h"
#include "core/engine/steps.h"

#include <stdlib.h>
#include <string.h>

static void forget_result(Engine *engine, Node *node) {
    engine_free_kept(engine, node->kept);
    engine_free_notes(engine, node->notes);
    free(node->dependents);
    engine->bytes_held -= node->dependent_capacity * sizeof(Edge);
    const Table *table = node_table(engine, node);
    memset(node_result(table, node), 0, table->definition.result_size);
    *node = (Node){.number = node->number, .query = node->query, .must_run = true};
}

void engine_forget_domain(Engine *engine, uint64_t domain) {
    INVARIANT(!engine->frame && domain);
    // Edges go first, as removing one touches both its ends.
    FOR_EACH (node, engine->nodes) {
        if (node_domain(node_table(engine, *node), *node) == domain) engine_drop_reads(engine, *node);
    }
    FOR_EACH (node, engine->nodes) {
        if (node_domain(node_table(engine, *node), *node) == domain) forget_result(engine, *node);
    }
}
