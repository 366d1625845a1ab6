// The stack of frames. A frame is left in the same way whether it finished or is unwound, and always before the jump,
// so what it deferred may still point into the C stack of an unwound query.
#include "core/base/invariant.h"
#include "core/engine/steps.h"

#include <sanitizer/asan_interface.h>

void engine_enter_frame(Engine *engine, Frame *frame, Node *node) {
    if (engine->timing) engine_charge_time(engine);
    frame->caller = engine->frame;
    frame->node = node;
    frame->domain = 0;
    frame->layer_limit = ABOVE_ALL_LAYERS;
    frame->executing = false;
    frame->first_read = engine->reads.count;
    frame->first_note_word = engine->note_words.count;
    frame->first_adopted = engine->adopted.count;
    frame->first_deferred = engine->deferred.count;
    frame->scratch = arena_mark(&engine->scratch);
    frame->kept = NULL;
    engine->frame = frame;
    if (!node) return;

    const Table *table = node_table(engine, node);
    frame->domain = node_domain(table, node);
    frame->layer_limit = table->definition.kind == QUERY_INPUT ? 0 : table->definition.layer + 1U;
    node->on_stack = true;
}

void engine_leave_frame(Engine *engine) {
    Frame *frame = engine->frame;
    while (engine->deferred.count > frame->first_deferred) {
        Deferred deferred = engine->deferred.items[--engine->deferred.count];
        deferred.release(deferred.resource);
    }
    while (engine->reads.count > frame->first_read) {
        OpenRead read = engine->reads.items[--engine->reads.count];
        read.node->latest_read = read.previous;
    }
    engine->note_words.count = frame->first_note_word;
    engine->adopted.count = frame->first_adopted;
    engine_free_kept(engine, frame->kept);
    arena_rewind(&engine->scratch, frame->scratch);
    if (frame->node) frame->node->on_stack = false;
    if (engine->timing) engine_charge_time(engine);
    engine->frame = frame->caller;
}

void engine_leave_frames(Engine *engine, const Frame *frame) {
    while (engine->frame != frame->caller) engine_leave_frame(engine);
}

void engine_land(Frame *frame) {
    // AddressSanitizer clears the red zones of the frames that a jump skips only while the stack is under 64 MB.
    char *here = __builtin_frame_address(0);
    ASAN_UNPOISON_MEMORY_REGION(here, (size_t)((char *)frame->stack_address - here));
    longjmp(frame->landing, 1);
}

Arena *engine_scratch(Engine *engine) {
    return &engine->scratch;
}

void engine_defer(Engine *engine, void (*release)(void *), void *resource) {
    INVARIANT(engine->frame);
    ARRAY_PUSH(&engine->arena, &engine->deferred, (Deferred){release, resource});
}
