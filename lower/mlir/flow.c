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

bool *flow_instructions_in_loops(const IrFunction *ir, Arena *arena) {
    bool *in_loop = ARENA_NEW(arena, bool, ir->code.count);
    ArenaMark mark = arena_mark(arena);
    bool *is_passed = ARENA_NEW(arena, bool, ir->label_count);
    bool *is_awaited = ARENA_NEW(arena, bool, ir->label_count);
    size_t awaited_count = 0;
    for (size_t i = ir->code.count; i-- > 0;) {
        const IrInstruction *instruction = &ir->code.items[i];
        bool branches = instruction->op == IR_BRANCH;
        if (instruction->op == IR_LABEL) {
            is_passed[instruction->a] = true;
            awaited_count -= is_awaited[instruction->a];
        } else if (branches || instruction->op == IR_JUMP) {
            uint32_t labels[] = {branches ? instruction->b : instruction->a,
                                 branches ? instruction->c : instruction->a};
            for (size_t j = 0; j < COUNT_OF(labels); j++) {
                if (is_passed[labels[j]] || is_awaited[labels[j]]) continue;
                is_awaited[labels[j]] = true;
                awaited_count++;
            }
        }
        in_loop[i] = awaited_count != 0;
    }
    arena_rewind(arena, mark);
    return in_loop;
}

bool *flow_symbols_in_loops(const IrFunction *ir, size_t symbol_count, Arena *arena) {
    bool *is_named = ARENA_NEW(arena, bool, symbol_count);
    ArenaMark mark = arena_mark(arena);
    const bool *in_loop = flow_instructions_in_loops(ir, arena);
    FOR_EACH (instruction, ir->code) {
        bool names_function = instruction->op == IR_CALL || instruction->op == IR_FUNCTION;
        if (names_function && in_loop[instruction - ir->code.items]) is_named[instruction->immediate] = true;
    }
    arena_rewind(arena, mark);
    return is_named;
}
