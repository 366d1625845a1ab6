// The constant items of a `switch`: none may repeat earlier ones, and together they may cover the subject.
#pragma once

#include "queries/proofs/flow/state.h"

// Reports the items that overlap, and gives whether control can pass all the items of a switch that has a subject.
Reach items_check(Prover *prover, const Expr *statement);
