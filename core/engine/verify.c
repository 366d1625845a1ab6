// Bringing a node up to date: it is reused if all that it read is unchanged, and executed otherwise.
#include "core/engine/steps.h"

// Reads are checked in order and only up to the first change, as the query might no longer make the later ones.
static bool reads_are_unchanged(Engine *engine, Node *node) {
    for (uint32_t i = 0; i < node->read_count; i++) {
        Edge read = node->reads[i];
        Node *source = engine->nodes.items[read.node];
        if (!node_is_current(engine, node_table(engine, source), source)) engine_refresh(engine, source);
        if (source->changed_at[read.part] <= node->verified_at) continue;
        node->cause = source->number + 1;
        return false;
    }
    return true;
}

void engine_declare_current(const Engine *engine, Node *node) {
    node->clean = true;
    node->verified_at = engine->revision;
}

void engine_refresh(Engine *engine, Node *node) {
    engine_poll(engine);
    if (node->on_stack) engine_unwind_cycle(engine, node);

    Frame frame;
    frame.stack_address = __builtin_frame_address(0);
    // A cycle lands here, having either failed this node or decided that it must be executed.
    if (setjmp(frame.landing)) {
        if (node_is_current(engine, node_table(engine, node), node)) return;
    }
    if (!node->verified_at) node->cause = engine->frame->node ? engine->frame->node->number + 1 : 0;
    engine_enter_frame(engine, &frame, node);
    if (!node->must_run && reads_are_unchanged(engine, node)) {
        node_table(engine, node)->counts.reused++;
    } else {
        engine_execute(engine);
    }
    engine_declare_current(engine, node);
    engine_leave_frame(engine);
}
