// What comes before a request: reading invalidated inputs again, and settling the firewalls where marking stopped.
// A node leaves its list only once it has been dealt with, so a run that is unwound here loses nothing.
#include "core/base/invariant.h"
#include "core/engine/steps.h"
#include "core/engine/table.h"

void engine_invalidate(Engine *engine, unsigned query, const void *key) {
    INVARIANT(!engine->frame && query < engine->table_count);
    const Table *table = &engine->tables[query];
    INVARIANT(table->definition.kind == QUERY_INPUT);
    HashedKey hashed;
    table_hash_key(table, key, &hashed);
    Node *input = table_find(table, &hashed)->node;
    if (!input || !input->clean) return;
    input->clean = false;
    input->must_run = true;
    input->cause = 0;
    ARRAY_PUSH(&engine->arena, &engine->invalidated, input);
}

void engine_reread_inputs(Engine *engine) {
    for (NodeList *inputs = &engine->invalidated; inputs->count; inputs->count--) {
        Node *input = inputs->items[inputs->count - 1];
        if (!input->clean) engine_refresh(engine, input);
    }
}

// One list for each layer.
static NodeList *pending_of(Engine *engine, uint64_t domain) {
    if (!domain) return engine->shared_pending;
    uint64_t *slot = map_slot(&engine->arena, &engine->pending_by_domain, domain);
    if (!*slot) *slot = (uintptr_t)ARENA_NEW(&engine->arena, NodeList, engine->layer_count);
    return (NodeList *)(uintptr_t)*slot; // NOLINT(performance-no-int-to-ptr)
}

void engine_add_pending(Engine *engine, Node *firewall) {
    const Table *table = node_table(engine, firewall);
    NodeList *pending = &pending_of(engine, node_domain(table, firewall))[table->definition.layer];
    ARRAY_PUSH(&engine->arena, pending, firewall);
}

// A firewall that shields nothing can stay marked until it is asked for. That is how those of deleted items die out.
static bool shields_a_clean_node(const Engine *engine, const Node *firewall) {
    for (uint32_t i = 0; i < firewall->dependent_count; i++) {
        if (engine->nodes.items[firewall->dependents[i].node]->clean) return true;
    }
    return false;
}

// Refreshing a firewall may add others to the list.
static void settle_list(Engine *engine, NodeList *pending) {
    while (pending->count) {
        Node *firewall = pending->items[pending->count - 1];
        if (!firewall->clean && shields_a_clean_node(engine, firewall)) {
            engine_refresh(engine, firewall);
        } else {
            pending->count--;
        }
    }
}

void engine_settle(Engine *engine, uint64_t domain) {
    engine->frame->domain = domain;
    NodeList *pending = pending_of(engine, domain);
    for (unsigned layer = 0; layer < engine->layer_count; layer++) {
        engine->settling_layer = layer;
        // In this order, because nothing outside a domain reads what is in it.
        settle_list(engine, &engine->shared_pending[layer]);
        settle_list(engine, &pending[layer]);
    }
    engine->settling_layer = ABOVE_ALL_LAYERS;
}
