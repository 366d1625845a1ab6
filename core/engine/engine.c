// Creating and destroying an engine.
#include "core/base/invariant.h"
#include "core/engine/steps.h"
#include "core/engine/table.h"

#include <stdlib.h>

Engine *engine_create(const QueryDefinition *definitions, size_t count, void *context) {
    INVARIANT(count <= UINT16_MAX);
    Engine *engine = heap_zeroed(1, sizeof *engine);
    engine->context = context;
    engine->tables = ARENA_NEW(&engine->arena, Table, count);
    engine->table_count = count;
    for (size_t i = 0; i < count; i++) {
        engine_open_table(engine, &engine->tables[i], &definitions[i]);
        if (definitions[i].layer >= engine->layer_count) engine->layer_count = definitions[i].layer + 1U;
    }
    engine->shared_pending = ARENA_NEW(&engine->arena, NodeList, engine->layer_count);
    return engine;
}

void engine_destroy(Engine *engine) {
    if (!engine) return;
    INVARIANT(!engine->frame);
    for (size_t i = 0; i < engine->nodes.count; i++) {
        Node *node = engine->nodes.items[i];
        engine_free_kept(engine, node->kept);
        engine_free_notes(engine, node->notes);
        free(node->reads);
        free(node->dependents);
    }
    for (size_t i = 0; i < engine->table_count; i++) free(engine->tables[i].slots);
    free((void *)engine->nodes.items);
    engine_free_kept(engine, engine->kept_by_request);
    arena_free(&engine->scratch);
    arena_free(&engine->arena);
    free(engine);
}
