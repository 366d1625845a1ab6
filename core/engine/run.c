// One run: its steps, and the two ways in which it is abandoned.
#include "core/base/invariant.h"
#include "core/engine/steps.h"

#include <stdio.h>

static _Noreturn void abandon_run(Engine *engine, EngineOutcome outcome) {
    Frame *request = engine->frame;
    while (request->caller) request = request->caller;
    engine->outcome = outcome;
    engine_leave_frames(engine, request);
    engine_land(request);
}

void engine_poll(Engine *engine) {
    if (engine->cancelled && atomic_load_explicit(engine->cancelled, memory_order_relaxed)) {
        abandon_run(engine, ENGINE_CANCELLED);
    }
}

static void abandon_as_broken(void *context, const char *description) {
    Engine *engine = context;
    const Node *node = engine->frame->node;
    snprintf(engine->breakage, sizeof engine->breakage, "%s (in %s)", description,
             node ? node_table(engine, node)->definition.name : "the request");
    abandon_run(engine, ENGINE_BROKEN);
}

const char *engine_breakage(const Engine *engine) {
    return engine->breakage;
}

static void begin_run(Engine *engine, const atomic_bool *cancelled) {
    INVARIANT(!engine->frame && engine->revision < UINT32_MAX);
    engine->revision++;
    engine->executed.count = 0;
    engine->spans.count = 0;
    engine->cancelled = cancelled;
    engine->outcome = ENGINE_FINISHED;
    engine->breakage[0] = '\0';
    engine_free_kept(engine, engine->kept_by_request);
    engine->kept_by_request = NULL;
    for (size_t i = 0; i < engine->table_count; i++) engine->tables[i].counts = (QueryCounts){0};
}

EngineOutcome engine_run(Engine *engine, uint64_t domain, const atomic_bool *cancelled, void (*request)(void *),
                         void *argument) {
    begin_run(engine, cancelled);
    Frame frame;
    frame.stack_address = __builtin_frame_address(0);
    if (!_setjmp(frame.landing)) {
        engine_enter_frame(engine, &frame, NULL);
        invariant_set_handler(abandon_as_broken, engine);
        engine_poll(engine);
        engine_reread_inputs(engine);
        engine_settle(engine, domain);
        request(argument);
        engine_leave_frame(engine);
    }
    invariant_set_handler(NULL, NULL);
    engine->cancelled = NULL;
    return engine->outcome;
}
