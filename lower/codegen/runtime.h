// What a freestanding executable needs besides the program: `_start`, and the functions that generated code calls.
#pragma once

#include "core/model/code.h"
#include "lower/target.h"

// Who calls the program's start.
typedef enum { ENTRY_NONE, ENTRY_KERNEL, ENTRY_C_LIBRARY, ENTRY_WASI, ENTRY_FIRMWARE } Entry;

// Of the program, only the start and the handlers count.
typedef struct {
    const Target *target;
    const CodeProgram *program;
    Entry entry;
} RuntimeSource;

// As LLVM IR, in the arena.
Text runtime_source(const RuntimeSource *runtime, Text data_layout, Arena *arena);
