// What a program means, worked out with no engine, no stack and no entry point.
#pragma once

#include "formula.h"

// Fills in the answer of every defined name.
void oracle_solve(const Program *program, uint64_t domain, Answer answers[NAME_COUNT]);
