// The slow path: executes the IR that an instruction stands for, one operation at a time and on any type. Every check
// of the IR fails here, so the opcodes, however fused, need only notice that something is unusual.
#pragma once

#include "cte/machine/evaluation.h"

// Executes the IR of the instruction `evaluation->at`, which is not a jump, a call or a return.
void replay_instruction(Evaluation *evaluation);
// Where field number `field` starts.
uint64_t replay_field_offset(const Layout *layout, uint32_t field);
