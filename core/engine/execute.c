// Running a query and storing what it yields. A result with the old fingerprint is dropped, and the old one stays.
#include "core/engine/steps.h"
#include "core/engine/table.h"

// Unlike that of any computed result, even a zeroed one, so joining or leaving a cycle always counts as a change.
static const Fingerprint FAILED_IN_CYCLE = {UINT64_MAX, UINT64_MAX};

// Says whether the result differs from the old one. A NULL `result` is a zeroed one.
static bool store_result(Engine *engine, Node *node, const void *result, Fingerprint fingerprint) {
    if (node->verified_at && fingerprint_equal(fingerprint, node->fingerprint)) return false;
    const Table *table = node_table(engine, node);
    node->fingerprint = fingerprint;
    engine_free_kept(engine, node->kept);
    node->kept = NULL;
    if (result) {
        memcpy(node_result(table, node), result, table->definition.result_size);
        node->kept = engine->frame->kept;
        engine->frame->kept = NULL;
    } else {
        memset(node_result(table, node), 0, table->definition.result_size);
    }
    return true;
}

static void store(Engine *engine, const void *result, Fingerprint fingerprint, SharedCycle *cycle) {
    Node *node = engine->frame->node;
    bool changed[PART_COUNT] = {
        [PART_RESULT] = store_result(engine, node, result, fingerprint),
        [PART_NOTES] = engine_store_notes(engine, node, cycle),
    };
    for (int part = 0; part < PART_COUNT; part++) {
        if (changed[part]) node->changed_at[part] = engine->revision;
    }
    engine_store_reads(engine, node);
    // A member of a cycle never saw the result of its last read, so that read proves nothing.
    node->must_run = cycle != NULL;
    if (changed[PART_RESULT] || changed[PART_NOTES]) engine_mark_dependents(engine, node, changed);
}

// Not inline, so that a deep chain of queries does not pay for this function's stack at every level.
__attribute__((noinline)) static void announce(Engine *engine, const Node *node) {
    engine->observe(engine->observer, engine_ref_of(engine, node));
}

__attribute__((noinline)) static void finish(Engine *engine, const QueryDefinition *definition, const void *result) {
    Fingerprint fingerprint = {0};
    if (definition->fingerprint) {
        definition->fingerprint(&fingerprint, result);
    } else {
        fingerprint_add(&fingerprint, result, definition->result_size);
    }
    store(engine, result, fingerprint, NULL);
}

void engine_execute(Engine *engine) {
    Node *node = engine->frame->node;
    Table *table = node_table(engine, node);
    table->counts.executed++;
    if (engine->observe) announce(engine, node);
    if (engine->timing) engine_charge_time(engine);
    uint64_t started = engine->charged_until;
    ARRAY_PUSH(&engine->arena, &engine->executed, node->number);
    engine->frame->executing = true;
    void *result = arena_alloc(&engine->scratch, table->definition.result_size);
    table->definition.compute(engine->context, node->key, result);
    finish(engine, &table->definition, result);
    if (engine->timing) engine_log_span(engine, node, started);
}

bool engine_is_running(const Engine *engine, unsigned query) {
    return engine_in_query(engine) && engine->frame->node->query == query;
}

const void *engine_previous(const Engine *engine) {
    Node *node = engine->frame->node;
    return node_result(node_table(engine, node), node);
}

void engine_rehearse(Engine *engine, QueryRef query) {
    const QueryDefinition *definition = &engine->tables[query.query].definition;
    definition->compute(engine->context, query.key, arena_alloc(&engine->scratch, definition->result_size));
}

void engine_fail_in_cycle(Engine *engine, SharedCycle *cycle) {
    store(engine, NULL, FAILED_IN_CYCLE, cycle);
}
