// The functions that run although no call names them.
#pragma once

#include "queries/values/values.h"

// The definitions of the users' `free`s that destroying a value of the type may run.
DECLARE_QUERY(type_destructors, TypeId, InstanceList);

// What meets the requirements of an EXPR_VIEW that is made from a concrete type; in scratch memory.
InstanceList view_methods(Db *db, const Expr *view);
// Whether a call goes through a function value or a view, or hands one to code that is not looked into.
bool call_is_indirect(Db *db, const Expr *call);
