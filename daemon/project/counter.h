// Build counters: numbers in the manifest that each successful build advances.
#pragma once

#include "daemon/job/job.h"

bool counter_is_needed(const ProjectPlans *plans);
// Writes back every counter of the plans, changing nothing but its digits. The caller has held FILES_MANIFEST_LOCK
// since before the plans were made.
void counter_advance(Job *job, const ProjectPlans *plans);
