// The integers that enclose a float or a decimal, which show that a conversion with a rounding mode cannot fail.
#pragma once

#include "queries/proofs/operations/prover.h"

bool type_is_fraction(Db *db, TypeId type);
// From the sources that count for integers. Unless both ends are bounded, the value may be an infinity or a NaN.
Interval fraction_bounds(Prover *prover, const Expr *expr);
