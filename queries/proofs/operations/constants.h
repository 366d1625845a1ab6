// Which nodes are constants, and their values, which all come from the evaluator.
#pragma once

#include "queries/proofs/operations/prover.h"

Grade constant_grade(Prover *prover, const Expr *expr);

static inline bool constant_is_known(Prover *prover, const Expr *expr) {
    return constant_grade(prover, expr) >= GRADE_KNOWN;
}

// Whether the node is no local and every operand is GRADE_HELD or more, so that it too can be evaluated.
bool constant_has_operands(Prover *prover, const Expr *expr);

// These take a node that can be evaluated. All but the last give false if it fails.
bool constant_integer(Prover *prover, const Expr *expr, Integer *value);
bool constant_text(Prover *prover, const Expr *expr, Text *text);
// For a number of any kind, an integer that is ordered as it is and has its sign; false also for a NaN. Two keys are
// adjacent only if no value of the type lies between theirs.
bool constant_key(Prover *prover, const Expr *expr, Integer *key);
// A float or a decimal, rounded up or down to an integer. The node need not be part of the body.
bool constant_rounded(Prover *prover, const Expr *expr, bool upward, Integer *value);
// Whether a check inside it fails, as opposed to something that it depends on.
bool constant_panics(Prover *prover, const Expr *expr);

// Whether constants keep control from coming here.
bool premise_fails(Prover *prover, Premise *premise);
