#include "lower/mlir/recursion.h"

#include "core/base/text.h"
#include "lower/mlir/foreign.h"

enum {
    MOST_LEVELS = 2,
    MOST_INSTRUCTIONS = 256, // with all the copies
    MOST_SLOT_BYTES = 64,    // a frame has the slots of every level, even if the recursion ends before them
};

bool recursion_is_self_call(const CodeFunction *code, const IrInstruction *instruction) {
    return instruction->op == IR_CALL && text_equal(code->symbols.items[instruction->immediate].name, code->name);
}

static bool has_small_frame(const IrFunction *ir) {
    uint64_t room = MOST_SLOT_BYTES;
    FOR_EACH (reg, ir->registers) {
        if (reg->kind != REGISTER_SLOT) continue;
        if (reg->size > room) return false;
        room -= reg->size;
    }
    return true;
}

// Whether one of its own calls can follow another, going forwards. If none can, as in a binary search, the calls form a
// chain: that has one leaf, and LLVM may make a loop of it.
static bool makes_a_tree(const CodeFunction *code, Arena *arena) {
    bool *follows_call = ARENA_NEW(arena, bool, code->ir.label_count);
    bool has_called = false;
    FOR_EACH (instruction, code->ir.code) {
        if (recursion_is_self_call(code, instruction)) {
            if (has_called) return true;
            has_called = true;
        } else if (instruction->op == IR_LABEL) {
            has_called = follows_call[instruction->a];
        } else if (instruction->op == IR_JUMP) {
            follows_call[instruction->a] |= has_called;
        } else if (instruction->op == IR_BRANCH) {
            follows_call[instruction->b] |= has_called;
            follows_call[instruction->c] |= has_called;
        }
    }
    return false;
}

size_t recursion_levels_to_inline(const CodeFunction *code, Arena *arena) {
    const IrFunction *ir = &code->ir;
    if (ir->code.count > MOST_INSTRUCTIONS || foreign_entry(ir) || !has_small_frame(ir)) return 0;
    if (!makes_a_tree(code, arena)) return 0;
    size_t calls = 0;
    FOR_EACH (instruction, ir->code) calls += recursion_is_self_call(code, instruction);
    size_t levels = 0;
    for (size_t copies = 1 + calls; copies * ir->code.count <= MOST_INSTRUCTIONS; copies = copies * calls + 1) levels++;
    return levels < MOST_LEVELS ? levels : MOST_LEVELS;
}
