// `--depfile`: a rule in Make's syntax, which Ninja reads too, from the output to all that it was made of
// but the standard library, which belongs to the compiler.
#pragma once

#include "daemon/job/job.h"

// Adds the rule for the plan that is being compiled to the reply.
void depfile_reply(Job *job, const CompilerAnswer *answer);
