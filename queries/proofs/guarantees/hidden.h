// What a function value, an `error` or an `any` may hold, so that a guarantee covers its end too.
#pragma once

#include "core/model/ir.h"
#include "queries/types/instance.h"

// The type of the value, if the instruction ends one that hides what it holds; else none.
TypeId hidden_end_of(Db *db, const IrInstruction *instruction);
// The types that may end when `within` ends a value of the type `holder`; in scratch memory.
TypeList hidden_contents(Db *db, InstanceId within, TypeId holder);
