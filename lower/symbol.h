// How a Sec name is spelled for MLIR, LLVM and the linker. Ordinary names (`geometry.Area`) are left as they are.
#pragma once

#include "core/base/text.h"

// The back end's own symbols either have no dot or start with one of these, which no spelling of a Sec name does.
#define SYMBOL_ORIGIN_PREFIX "%origin."
#define SYMBOL_POOL_PREFIX "%pool."
#define SYMBOL_TWIN_PREFIX "%twin."

// Distinct names have distinct spellings, which hold no quote, backslash or control character. The result is `name`
// itself or lives in the arena.
Text symbol_spelling(Arena *arena, Text name);
// The name of a function's Origin, where that is data like any other.
Text symbol_origin_name(Arena *arena, Text function);
