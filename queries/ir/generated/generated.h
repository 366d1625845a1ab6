// Work on whole values, which needs the types of all their parts. It lives in functions of its own, so that it is
// written once for each type and demanded only when it runs. generated.def lists them.
#pragma once

#include "queries/ir/emit/objects.h"
#include "queries/values/values.h"

typedef enum {
    GENERATED_BEFORE_FIRST = INSTANCE_FIRST_GENERATED - 1,
#define GENERATED(kind, name, generator) kind,
#include "queries/ir/generated/generated.def"
#undef GENERATED
} GeneratedKind;

#define GENERATED(kind, name, generator) void generator(Builder *b, TypeList types);
#include "queries/ir/generated/generated.def"
#undef GENERATED

InstanceId generated_instance(Db *db, GeneratedKind kind, TypeList types);
// The function that destroys these statics in order. All such functions have one name, and a program has one of them.
InstanceId generated_shutdown(Db *db, const InstanceId *statics, size_t count);
InstanceList generated_shutdown_statics(Db *db, InstanceId shutdown);
const char *generated_name(Db *db, InstanceId instance);
void generated_build(Builder *b, InstanceId instance);
IrReg generated_call(Builder *b, GeneratedKind kind, TypeId type, TypeId result, IrReg into, Operands arguments);

// These do the work in line for the simplest types, and call a function for the rest.
IrReg generated_default(Builder *b, TypeId type, IrReg into);
// Of two values, which stay with their owners.
IrReg generated_equal(Builder *b, TypeId type, IrReg left, IrReg right);
// IR_LESS or IR_LESS_EQUAL, likewise.
IrReg generated_ordered(Builder *b, IrOp op, TypeId type, IrReg left, IrReg right);
IrReg generated_hash(Builder *b, TypeId type, IrReg seed, IrReg address);
IrReg generated_to_string(Builder *b, TypeId type, IrReg address, IrReg into);
TypeId generated_text_result(Db *db);

// A part's type. If it has none, what follows is unreachable.
TypeId generated_part(Builder *b, TypeId type, size_t index);
// Jumps to the label, among those given back, of the variant that the union holds.
const Label *generated_switch(Builder *b, TypeId type, IrReg address);
