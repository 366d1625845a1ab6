// One request on its way through the server. The loop makes and frees it; in between, a workspace's thread has it
// alone, and the loop may only set `cancelled` and ask for its activity.
#pragma once

#include "core/base/store.h"
#include "core/wire/command_line.h"
#include "core/wire/counters.h"
#include "core/wire/frame.h"
#include "queries/plan/project/project.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

// The inputs that lie in one workspace.
typedef struct {
    const char *root;
    bool in_project;
    Array(PlanInput) inputs;
} InputGroup;

typedef struct Job {
    Arena arena;                   // owns all that the job points to, but for its connection
    struct Connection *connection; // NULL once the client has gone
    STAILQ_ENTRY(Job) link;
    atomic_bool cancelled;
    uint64_t started; // in nanoseconds

    pthread_mutex_t activity_lock;
    char activity[160]; // empty unless a long evaluation is running

    const char *build; // of this compiler
    bool is_action;    // it came to a worker, and may write nothing but its outputs
    Request request;
    CommandLine line;
    Array(InputGroup) groups; // only `check` has more than one, and then goes from workspace to workspace
    size_t group;
    const char *root;        // of that group's workspace: absolute, and without links
    const ProjectPlan *plan; // that is being compiled
    const char *output;      // that the plan was built to
    uint64_t plans_used[2];  // in this workspace, by whether they are unchecked: a bit for each platform's index
    Diagnostics earlier;     // of the groups before it, with paths from the caller's directory
    const Store *store;      // the caller's disk cache; NULL if it has none
    Array(LayoutDescription) layouts;

    Diagnostics diagnostics;
    Counters counters;
    TextBuffer query_table; // the end of what --stats shows
    TextBuffer trace;       // the events of --trace
    bool has_freed_plans;   // the workspace holds few but `plans_used` now
    TextBuffer reply;       // frames
} Job;

typedef STAILQ_HEAD(JobQueue, Job) JobQueue;

// NULL if the payload is not a request for this build. Mistakes in the command line become the job's diagnostics.
Job *job_create(Text payload, const char *build);
// Its maker fills in the request and the command line.
Job *job_create_empty(const char *build);
void job_destroy(Job *job);

#define JOB_REPORT(job, code, ...) diagnostics_add_unplaced(&(job)->arena, &(job)->diagnostics, code, __VA_ARGS__)
#define JOB_HELP(job, ...) diagnostics_add_help(&(job)->arena, &(job)->diagnostics, __VA_ARGS__)

// Jobs with one name share a database. An action's is relative, so that it is the same in every sandbox.
const char *job_workspace_name(Job *job);
// How its caller names files.
DiagnosticStyle job_style(Job *job);
// The workspace's thread says what it is evaluating, and the loop passes that on.
void job_set_activity(void *context, const char *value, uint64_t steps);
Text job_activity(Job *job, Arena *arena);

static inline const InputGroup *job_group(const Job *job) {
    return &job->groups.items[job->group];
}

// Ends the job's work in its workspace. After the last one, that concludes it.
void job_leave_workspace(Job *job);
// Turns to the next workspace, if there is one to go to.
bool job_advance(Job *job);
// Ends the reply with the diagnostics, the statistics and the exit status.
void job_conclude(Job *job);
