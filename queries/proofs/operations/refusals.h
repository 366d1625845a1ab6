// The operations that a program may not contain: those known to fail, and conversions that may fail without `try`.
#pragma once

#include "queries/proofs/operations/prover.h"

void refusals_report(Prover *prover, const Operation *operation);
