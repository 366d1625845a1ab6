// What the engine tells about its own work.
#include "core/base/invariant.h"
#include "core/engine/steps.h"

#include <time.h>

static uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000U) + (uint64_t)now.tv_nsec;
}

void engine_charge_time(Engine *engine) {
    uint64_t now = nanoseconds_now();
    const Frame *frame = engine->frame;
    if (frame && frame->executing) node_table(engine, frame->node)->counts.nanoseconds += now - engine->charged_until;
    engine->charged_until = now;
}

void engine_set_timing(Engine *engine, bool on) {
    engine->timing = on;
    engine->charged_until = nanoseconds_now();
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
