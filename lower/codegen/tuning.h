// LLVM keeps the size of the smallest jump table in one variable of the process, which its WebAssembly target changes
// for all others. Code would then depend on what was built before, so the two kinds of work take turns, and each turn
// sets the variable.
#pragma once

#include "lower/target.h"

// Waits until the other kind of work has ended. A thread leaves before it enters again.
void tuning_enter(const Target *target);
void tuning_leave(void);
