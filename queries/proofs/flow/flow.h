// One pass over a body in the order in which it runs. It reports what breaks the rules of control flow, and leaves in
// the prover the facts that hold at each read.
#pragma once

#include "queries/proofs/operations/prover.h"

Operations flow_follow(Prover *prover);
// Whether a guard may change the subject of an EXPR_MATCH so that no later arm takes it, or so that it is gone.
bool match_may_panic(Prover *prover, const Expr *node);
