// The control flow of a function that ir_verify has accepted. It lives in the arena.
#pragma once

#include "core/model/ir.h"

typedef struct {
    const IrInstruction *terminator;
    uint32_t predecessor_count; // those that can be reached; the start of the function is one for label 0
    bool continues_previous;    // the block before it jumps to it, and nothing else does
} FlowBlock;

// By label. A block without predecessors cannot be reached.
FlowBlock *flow_analyse(const IrFunction *ir, Arena *arena);
// By instruction: whether it lies between a jump backwards and its label, as any that is in a loop does.
bool *flow_instructions_in_loops(const IrFunction *ir, Arena *arena);
// By symbol: whether such an instruction names it as a function.
bool *flow_symbols_in_loops(const IrFunction *ir, size_t symbol_count, Arena *arena);
