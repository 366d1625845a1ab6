// Writes the host's answers into an evaluation's own copy of the code, one instruction at a time, as each is first
// reached. So the cached bytecode holds no answer, what never runs is never asked for, and what runs again is fast.
#pragma once

#include "cte/machine/evaluation.h"

// Replaces the OP_LINK at `evaluation->at`. Anything but a call is also executed, and `at` moves past it.
void link_instruction(Evaluation *evaluation);
// Points the OP_CALL_POINTER at `evaluation->at` to the function that its operand now names.
void link_function_pointer(Evaluation *evaluation);
