// One pass over a body in the order in which it runs. It reports what breaks the rules of control flow, and leaves in
// the prover the facts that hold at each read.
#pragma once

#include "queries/proofs/operations/prover.h"

Operations flow_follow(Prover *prover);
