// What the engine tells about its own work.
#include "core/base/clock.h"
#include "core/base/invariant.h"
#include "core/engine/steps.h"

void engine_charge_time(Engine *engine) {
    uint64_t now = clock_nanoseconds();
    const Frame *frame = engine->frame;
    if (frame && frame->executing) node_table(engine, frame->node)->counts.nanoseconds += now - engine->charged_until;
    engine->charged_until = now;
}

void engine_set_timing(Engine *engine, bool on) {
    engine->timing = on;
    engine->charged_until = clock_nanoseconds();
}

QueryCounts engine_counts(const Engine *engine, unsigned query) {
    INVARIANT(query < engine->table_count);
    return engine->tables[query].counts;
}

void engine_observe(Engine *engine, void (*observe)(void *observer, QueryRef query), void *observer) {
    engine->observe = observe;
    engine->observer = observer;
}

size_t engine_bytes_held(const Engine *engine) {
    return engine->bytes_held;
}
