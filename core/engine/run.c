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

// The innermost query, and the innermost key that has a name.
static void describe_work(void *context, char *phrase, size_t size) {
    const Engine *engine = context;
    if (!engine->frame || !engine->frame->node) return;
    const char *query = node_table(engine, engine->frame->node)->definition.name;
    const char *subject = "";
    for (const Frame *frame = engine->frame; engine->name_key && frame->node && !*subject; frame = frame->caller)
        subject = engine->name_key(engine->context, engine_ref_numbered(engine, frame->node->number));
    snprintf(phrase, size, "in the query %s%s%s%s", query, *subject ? ", for `" : "", subject, *subject ? "`" : "");
}

static void abandon_as_broken(void *context, const char *description) {
    Engine *engine = context;
    snprintf(engine->breakage, sizeof engine->breakage, "%s", description);
    abandon_run(engine, ENGINE_BROKEN);
}

static const InvariantHandler HANDLER = {describe_work, abandon_as_broken};

void engine_name_keys(Engine *engine, const char *(*name_key)(void *context, QueryRef query)) {
    engine->name_key = name_key;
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
    if (!setjmp(frame.landing)) {
        engine_enter_frame(engine, &frame, NULL);
        invariant_set_handler(&HANDLER, engine);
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
