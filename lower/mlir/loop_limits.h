// In `for i in 0..<n { a[i] = 0 }`, no bounds check can fail if n <= a.Len. Optimised code skips the check when that
// holds and i < n. The loop's own test settles the second condition, and the first does not change, so LLVM makes a
// copy of the loop with no check, which it can unroll and vectorise. The other copy panics where the program says.
//
// The two conditions imply the check whatever `n` is, so pairing a check with the wrong test costs only time.
#pragma once

#include "lower/mlir/function.h"

// Pairs checks with tests. The builder is at the end of the entry block.
void loop_limits_find(Function *function);
// Called for each IR_LESS and IR_LESS_EQUAL.
void loop_limits_record(Function *function, const IrInstruction *test);
// Starts the block for an element's bounds check, and gives the one that follows it. Null if it cannot be skipped.
MlirBlock loop_limits_skip_check(Function *function, const IrInstruction *element, MlirValue index, MlirValue length);
