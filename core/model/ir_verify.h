// Checks that a function keeps the rules of ir.h, so that its readers need not. It takes one pass over the code, so it
// does not check what needs the paths through it: dominance, and that a slot is reserved before its uses.
#pragma once

#include "core/base/text.h"
#include "core/model/ir.h"

// The first fault and its place, in `arena`. Empty if the function is well formed, or is the zeroed, invalid one.
Text ir_verify(Arena *arena, const IrFunction *function, bool residual);
