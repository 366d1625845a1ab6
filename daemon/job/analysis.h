// Prints the whole-program facts as `secc analyse` was asked to: as a report, as JSON, or as a graph for Graphviz.
#pragma once

#include "core/model/analysis.h"
#include "daemon/job/job.h"

void analysis_print(Job *job, const ProgramAnalysis *analysis);
