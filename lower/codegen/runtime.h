// What a freestanding executable needs besides the program: `_start`, and the functions that generated code calls.
#pragma once

#include "lower/target.h"

// As LLVM IR, in the arena. `start` is the name of the Sec function that `_start` calls.
Text runtime_source(const Target *target, Text data_layout, Text start, bool has_c_library, Arena *arena);
