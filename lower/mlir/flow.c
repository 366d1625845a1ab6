#include "lower/mlir/flow.h"

typedef Array(uint32_t) Labels;

static void add_edge(FlowBlock *blocks, uint32_t label, Labels *pending, Arena *arena) {
    if (blocks[label].predecessor_count++ == 0) ARRAY_PUSH(arena, pending, label);
}

FlowBlock *flow_analyse(const IrFunction *ir, Arena *arena) {
    FlowBlock *blocks = ARENA_NEW(arena, FlowBlock, ir->label_count);
    uint32_t open = 0;
    FOR_EACH (instruction, ir->code) {
        if (instruction->op == IR_LABEL) open = instruction->a;
        blocks[open].terminator = instruction;
    }
    Labels pending = {0};
    add_edge(blocks, 0, &pending, arena);
    while (pending.count) {
        const IrInstruction *terminator = blocks[pending.items[--pending.count]].terminator;
        if (terminator->op == IR_JUMP) add_edge(blocks, terminator->a, &pending, arena);
        if (terminator->op != IR_BRANCH) continue;
        add_edge(blocks, terminator->b, &pending, arena);
        add_edge(blocks, terminator->c, &pending, arena);
    }
    const FlowBlock *previous = NULL;
    FOR_EACH (label, ir->code) {
        if (label->op != IR_LABEL) continue;
        FlowBlock *block = &blocks[label->a];
        bool falls_in =
            !previous || (previous->predecessor_count && label[-1].op == IR_JUMP && label[-1].a == label->a);
        block->continues_previous = falls_in && block->predecessor_count == 1;
        previous = block;
    }
    return blocks;
}
