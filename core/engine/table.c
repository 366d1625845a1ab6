#include "core/engine/table.h"

#include "core/base/invariant.h"
#include "core/base/rounding.h"

#include <stdalign.h>
#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 8 };

static void resize(Engine *engine, Table *table, size_t slot_count) {
    size_t old_count = table->slots ? table->mask + 1 : 0;
    size_t mask = slot_count - 1;
    Slot *slots = heap_zeroed(slot_count, sizeof *slots);
    for (size_t i = 0; i < old_count; i++) {
        if (!table->slots[i].node) continue;
        size_t index = table->slots[i].hash & mask;
        while (slots[index].node) index = (index + 1) & mask;
        slots[index] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->mask = mask;
    engine->bytes_held += (slot_count - old_count) * sizeof *slots;
}

void engine_open_table(Engine *engine, Table *table, const QueryDefinition *definition) {
    INVARIANT(definition->key_size <= QUERY_KEY_LIMIT);
    INVARIANT(!definition->has_domain || definition->key_size >= sizeof(uint64_t));
    size_t key_room = round_up(definition->key_size, sizeof(uint64_t));
    *table = (Table){
        .definition = *definition,
        .key_words = key_room / sizeof(uint64_t),
        .result_offset = round_up(sizeof(Node) + key_room, alignof(max_align_t)),
    };
    resize(engine, table, FIRST_SLOT_COUNT);
}

// This list is on the heap, because an arena would keep every outgrown copy, which together are as large again.
static void list_node(NodeList *nodes, Node *node) {
    if (nodes->count == nodes->capacity) {
        nodes->capacity = nodes->capacity ? nodes->capacity * 2 : FIRST_SLOT_COUNT;
        nodes->items = (Node **)heap_resize((void *)nodes->items, nodes->capacity * sizeof(Node *));
    }
    nodes->items[nodes->count++] = node;
}

Node *engine_add_node(Engine *engine, Table *table, Slot *slot, const HashedKey *key) {
    INVARIANT(engine->nodes.count < INT32_MAX);
    size_t size = round_up(table->result_offset + table->definition.result_size, alignof(max_align_t));
    Node *node = arena_alloc(&engine->arena, size);
    node->number = (uint32_t)engine->nodes.count;
    node->query = (uint16_t)(table - engine->tables);
    node->must_run = true;
    memcpy(node->key, key->words, table->key_words * sizeof(uint64_t));
    list_node(&engine->nodes, node);
    engine->bytes_held += size + sizeof(Node *);

    *slot = (Slot){key->hash, node};
    table->count++;
    if (table->count * 4 > table->mask * 3) resize(engine, table, (table->mask + 1) * 2);
    return node;
}

QueryRef engine_ref(const Engine *engine, unsigned query, const void *key) {
    INVARIANT(query < engine->table_count);
    QueryRef ref = {.query = query};
    size_t size = engine->tables[query].definition.key_size;
    if (size) memcpy(ref.key, key, size);
    return ref;
}

QueryRef engine_ref_of(const Engine *engine, const Node *node) {
    return engine_ref(engine, node->query, node->key);
}
