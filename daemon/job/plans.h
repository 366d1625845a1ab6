// A job's plans: which they are, and how what each of them reports becomes one list.
#pragma once

#include "daemon/job/job.h"

// What the command line asks of the job's current workspace.
PlanChoice plans_choice(Job *job);
// Reports why the command cannot be carried out for these plans, if it cannot.
bool plans_suit_command(Job *job, const ProjectPlans *plans);

typedef struct {
    Diagnostic diagnostic;
    const ProjectPlan *plan;
} PlanReport;

typedef Array(PlanReport) PlanReports;

// Moves the job's diagnostics, which are those of its current plan, to `reports`.
void plans_take_reports(Job *job, PlanReports *reports);
// Gives the job each distinct diagnostic once, with a note of the targets and variants that have it.
void plans_merge_reports(Job *job, PlanReports *reports);
