// The interval of a value, from exactly the sources that the language lists, so that validity never depends on
// optimization. Every type and node given here is discrete (see type_is_discrete).
#pragma once

#include "queries/proofs/operations/prover.h"

// What the type's representation can hold, whatever its contracts and members are.
Interval bounds_of_storage(Db *db, TypeId type);
// What the result of an operation can hold: its storage, or the width of the register field that it converts to.
Interval bounds_of_result(Db *db, const Expr *expr);
Interval bounds_of_type(Db *db, TypeId type);
Interval bounds_of_value(Prover *prover, const Expr *expr);
// Whether `position op Len` surely holds for that sequence, where `op` is OP_LESS or OP_LESS_EQUAL.
bool bounds_below_length(Prover *prover, const Expr *position, Operator op, const Expr *access);
// Whether the condition surely has this value.
bool bounds_decide(Prover *prover, const Expr *condition, bool truth);
