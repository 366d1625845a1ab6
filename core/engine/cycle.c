// Re-entrance. The frames from the re-entered node upward are the members of a cycle, and fail together.
#include "core/engine/steps.h"
#include "core/engine/table.h"

#include <stdlib.h>

static size_t cycle_size(size_t member_count) {
    return sizeof(SharedCycle) + (member_count * sizeof(QueryRef));
}

static bool comes_before(const Engine *engine, const Node *left, const Node *right) {
    if (left->query != right->query) return left->query < right->query;
    return memcmp(left->key, right->key, node_table(engine, left)->definition.key_size) < 0;
}

// Lists the members from the least one on, so that every entry point gives the same cycle.
static SharedCycle *describe_cycle(Engine *engine, const Frame *head) {
    size_t count = 0;
    size_t least_depth = 0;
    const Node *least = engine->frame->node;
    for (const Frame *frame = engine->frame; frame != head->caller; frame = frame->caller, count++) {
        if (!comes_before(engine, frame->node, least)) continue;
        least = frame->node;
        least_depth = count;
    }

    SharedCycle *shared = heap_zeroed(1, cycle_size(count));
    engine->bytes_held += cycle_size(count);
    const Frame *frame = engine->frame;
    for (size_t depth = 0; depth < count; depth++, frame = frame->caller) {
        shared->members[(least_depth + count - depth) % count] = engine_ref_of(engine, frame->node);
    }
    shared->cycle.members.items = shared->members;
    shared->cycle.members.count = count;
    FINGERPRINT_SPAN(&shared->cycle.fingerprint, shared->cycle.members);
    return shared;
}

void engine_release_cycle(Engine *engine, SharedCycle *cycle) {
    if (--cycle->holders) return;
    engine->bytes_held -= cycle_size(cycle->cycle.members.count);
    free(cycle);
}

static _Noreturn void fail_members(Engine *engine, Frame *head) {
    SharedCycle *cycle = describe_cycle(engine, head);
    const Frame *innermost = engine->frame;
    while (engine->frame != head->caller) {
        engine_fail_in_cycle(engine, cycle);
        engine_leave_frame(engine);
    }
    // Only now, because storing one member marks the others.
    for (const Frame *frame = innermost; frame != head->caller; frame = frame->caller) {
        engine_declare_current(engine, frame->node);
    }
    engine_land(head);
}

// A member that is only being verified cannot tell which of its notes come before the read that it has reached.
// Executing it retraces the same reads, so the same cycle is met once more, with every member running.
static _Noreturn void execute_members_from(Engine *engine, Frame *outermost) {
    for (const Frame *frame = engine->frame; frame != outermost->caller; frame = frame->caller) {
        frame->node->must_run = true;
    }
    engine_leave_frames(engine, outermost);
    engine_land(outermost);
}

void engine_unwind_cycle(Engine *engine, const Node *node) {
    Frame *outermost_verifying = NULL;
    Frame *head = engine->frame;
    for (;; head = head->caller) {
        if (!head->executing) outermost_verifying = head;
        if (head->node == node) break;
    }
    if (outermost_verifying) execute_members_from(engine, outermost_verifying);
    fail_members(engine, head);
}
