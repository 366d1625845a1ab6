// The expressions that concern C or inline assembly.
#pragma once

#include "queries/ir/generated/foreign.h"
#include "queries/ir/tree/translator.h"

// The C signature of one call: that of its callee, with the types of its arguments from index `first` on.
TypeId foreign_call_signature(Translator *t, TypeId declared, const Expr *call, size_t first);
// Panics if the `c::fn` is null.
void foreign_require_code(Builder *b, IrReg code);

// Whether it is the EXPR_RETYPE that `c::callback` makes.
bool expr_is_callback(Translator *t, const Expr *expr);
IrReg translate_callback(Translator *t, const Expr *expr);

// False unless the assignment is to a field of a C union, which it then selects.
bool translate_union_assign(Translator *t, const Expr *assignment);

bool instance_is_assembly(Db *db, InstanceId function);
IrReg translate_assembly(Translator *t, const Expr *call, IrReg into);
