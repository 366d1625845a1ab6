// The files of a split build. `--part K` writes the object code of one share of the functions, and the link reads those
// files as its cache: code is found by the fingerprint of all that it depends on, so a stale part is never used.
#pragma once

#include "daemon/job/job.h"
#include "lower/lower.h"

// Sets what `--split`, `--part` and `--use-part` ask for, in the job's arena. False after an error.
bool parts_prepare(Job *job, LowerOptions *options);
// Writes what the back end made of `--part`.
void parts_write(Job *job, const LowerOptions *options, const char *output);
