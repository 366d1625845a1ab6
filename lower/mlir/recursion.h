// LLVM never inlines a function into itself. In a tree of calls, though, half are leaves that do less than the call
// costs. So a small function that calls itself more than once calls twins of itself, which are inlined.
#pragma once

#include "core/model/code.h"

bool recursion_is_self_call(const CodeFunction *code, const IrInstruction *instruction);
// How many levels of its own calls are worth inlining into it.
size_t recursion_levels_to_inline(const CodeFunction *code, Arena *arena);
