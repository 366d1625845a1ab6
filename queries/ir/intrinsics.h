// The `@intrinsic` functions of the core library, expanded by name where they are called.
#pragma once

#include "queries/ir/emit/objects.h"
#include "queries/types/body.h"

typedef struct {
    Builder *b;
    InstanceId instance;
    TypeId result;
    IrReg into;
    Operands arguments; // one for each parameter, absent for a `void`; the intrinsic owns them
    const Expr *call;   // for those that take literals, whose arguments are not evaluated
} Expansion;

bool intrinsic_takes_literals(Db *db, InstanceId instance);
IrReg intrinsic_expand(const Expansion *expansion);
// An intrinsic as a function of its own, for when its address is taken.
void intrinsic_build_function(Builder *b, InstanceId instance);
