// Which queries a run executed, and what made each necessary.
#include "core/engine/steps.h"
#include "core/engine/table.h"

QueryNumbers engine_executed(const Engine *engine) {
    return (QueryNumbers){engine->executed.items, engine->executed.count};
}

QueryRef engine_ref_numbered(const Engine *engine, QueryNumber number) {
    return engine_ref_of(engine, engine->nodes.items[number]);
}

bool engine_cause(const Engine *engine, QueryNumber number, QueryNumber *cause) {
    uint32_t stored = engine->nodes.items[number]->cause;
    *cause = stored - 1;
    return stored != 0;
}

QuerySpans engine_spans(const Engine *engine) {
    return (QuerySpans){engine->spans.items, engine->spans.count};
}

void engine_log_span(Engine *engine, const Node *node, uint64_t started) {
    engine_charge_time(engine);
    uint64_t duration = engine->charged_until - started;
    if (duration < ENGINE_SHORTEST_SPAN) return;
    ARRAY_PUSH(&engine->arena, &engine->spans, (QuerySpan){node->number, started, duration});
}
