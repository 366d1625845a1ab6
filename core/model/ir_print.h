// The Semantic IR as text, for people. Nothing parses it.
#pragma once

#include "core/base/text.h"
#include "core/model/ir.h"

// How to spell ids. Where a callback is NULL the number is printed, which suits residual code.
typedef struct {
    void *context;
    Text (*type)(void *context, TypeId type);
    Text (*instance)(void *context, InstanceId instance);
} IrNames;

// Appends a function that ir_verify accepts. Temporaries are `%n`, variables `$n` and slots `&n`.
void ir_print(TextBuffer *buffer, Text name, const IrFunction *function, IrNames names);
