// The part of the runtime that leads into a program: its start, and its interrupt handlers.
#pragma once

#include "lower/codegen/runtime.h"

// As LLVM IR.
void entries_append(TextBuffer *source, const RuntimeSource *runtime);
