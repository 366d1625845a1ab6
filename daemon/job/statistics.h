// The front end's share of `--stats` and `--stats-file`.
#pragma once

#include "daemon/job/job.h"

// Adds to the job's counters.
void statistics_count(Job *job, const CompilerStats *stats);
// Adds the slowest queries and the costliest values to the job's table.
void statistics_tabulate(Job *job, const CompilerStats *stats);
