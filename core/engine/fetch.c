// Asking for a query: find its node, record the read, and refresh the node unless it is current.
#include "core/base/invariant.h"
#include "core/engine/steps.h"
#include "core/engine/table.h"

#include <stdio.h>

__attribute__((cold, noinline)) static _Noreturn void refuse_read(const Table *table, const char *reason) {
    char description[160];
    snprintf(description, sizeof description, "read of %s %s", table->definition.name, reason);
    INVARIANT_FAIL(description);
}

static inline void check_read(Engine *engine, const Table *table, const Node *node) {
    const Frame *frame = engine->frame;
    if (table->definition.layer >= frame->layer_limit) {
        refuse_read(table, frame->layer_limit ? "from a lower layer" : "from an input");
    }
    uint64_t domain = node_domain(table, node);
    if (!domain || domain == frame->domain) return;
    if (frame->node) refuse_read(table, "from outside its domain");
    engine_settle(engine, domain);
}

// A node's entries in the stack of reads are chained, and a frame holds at most one for each part.
static inline void record_read(Engine *engine, Node *node, Part part) {
    size_t first = engine->frame->first_read;
    for (uint32_t at = node->latest_read; at > first; at = engine->reads.items[at - 1].previous) {
        if (engine->reads.items[at - 1].part == part) return;
    }
    ARRAY_PUSH(&engine->arena, &engine->reads, (OpenRead){node, part, node->latest_read});
    node->latest_read = (uint32_t)engine->reads.count;
}

static inline Node *find_or_add(Engine *engine, Table *table, const void *key_bytes) {
    HashedKey key;
    table_hash_key(table, key_bytes, &key);
    Slot *slot = table_find(table, &key);
    return slot->node ? slot->node : engine_add_node(engine, table, slot, &key);
}

__attribute__((always_inline)) static inline Node *fetch(Engine *engine, uint64_t query, const void *key, Part part) {
    INVARIANT(engine->frame && query < engine->table_count);
    Table *table = &engine->tables[query];
    Node *node = find_or_add(engine, table, key);
    check_read(engine, table, node);
    // Recorded first, so that a member of a cycle keeps its read of the next member.
    if (engine->frame->node) record_read(engine, node, part);
    if (node_is_current(engine, table, node)) {
        table->counts.reused++;
    } else {
        engine_refresh(engine, node);
    }
    return node;
}

const void *engine_fetch(Engine *engine, unsigned query, const void *key) {
    Node *node = fetch(engine, query, key, PART_RESULT);
    return node_result(&engine->tables[query], node);
}

Notes engine_fetch_notes(Engine *engine, QueryRef query) {
    return engine_notes_of(fetch(engine, query.query, query.key, PART_NOTES));
}

QueryRefs engine_fetch_reads(Engine *engine, QueryRef query) {
    INVARIANT(!engine_in_query(engine));
    const Node *node = fetch(engine, query.query, query.key, PART_RESULT);
    QueryRef *reads = ARENA_NEW(&engine->scratch, QueryRef, node->read_count);
    for (size_t i = 0; i < node->read_count; i++) {
        reads[i] = engine_ref_of(engine, engine->nodes.items[node->reads[i].node]);
    }
    return (QueryRefs){reads, node->read_count};
}
