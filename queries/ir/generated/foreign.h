// The border with C in the Semantic IR: calls that go out, and the functions through which C comes in.
#pragma once

#include "queries/ir/generated/generated.h"

// The symbol of an `extern` function without a body, which has an address and no IR.
InstanceId foreign_import(Db *db, ItemId function);
// The function that C calls in place of an export, or of any function with this C signature.
InstanceId foreign_export(Db *db, ItemId function);
InstanceId foreign_callback(Db *db, InstanceId function, TypeId signature);
// The name of one of those three, in scratch memory; NULL for any other instance.
const char *foreign_instance_name(Db *db, InstanceId instance);

IrReg foreign_call(Builder *b, IrReg code, TypeId signature, IrReg into, Operands arguments);
// `signature` is that of this call, which may have more arguments than the function's.
IrReg foreign_call_import(Builder *b, ItemId function, TypeId signature, IrReg into, Operands arguments);
// What an import is as a Sec function value.
void foreign_build_wrapper(Builder *b, ItemId function);

// The evaluator notes which field of a C union was written last, in a field after the union's own.
void foreign_union_select(Builder *b, TypeId type, IrReg address, size_t field);
void foreign_union_require(Builder *b, TypeId type, IrReg address, size_t field);
