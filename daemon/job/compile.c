#include "daemon/job/compile.h"

#include "daemon/job/analysis.h"
#include "daemon/job/depfile.h"
#include "daemon/job/explanation.h"
#include "daemon/job/layouts.h"
#include "daemon/job/lowering.h"
#include "daemon/job/output.h"
#include "daemon/job/plans.h"
#include "daemon/job/recomputed.h"
#include "daemon/job/statistics.h"
#include "daemon/job/tests.h"
#include "daemon/job/trace.h"
#include "daemon/project/counter.h"
#include "daemon/project/files.h"
#include "daemon/project/formatting.h"
#include "queries/history/history.h"

#include <inttypes.h>
#include <unistd.h>
#include <uv.h>

static Goal goal_of(const CommandLine *line) {
    Command command = line->command;
    if (command == COMMAND_TEST || line->builds_tests) return line->lists_tests ? GOAL_LIST_TESTS : GOAL_TESTS;
    if (command == COMMAND_CHECK) return GOAL_CHECK;
    if (command == COMMAND_ANALYSE) return GOAL_ANALYSE;
    if (command == COMMAND_WHY) return GOAL_EXPLAIN;
    if (command == COMMAND_LAYOUT) return GOAL_LAYOUT;
    if (command == COMMAND_EVAL) return GOAL_EVALUATE;
    return command == COMMAND_EMIT_IR ? GOAL_EMIT_IR : GOAL_PROGRAM;
}

static void take_answer(Job *job, const CompilerAnswer *answer, uint64_t started) {
    uint64_t duration = uv_hrtime() - started;
    job->counters.nanoseconds[PHASE_FRONT_END] += duration;
    trace_phase(job, "front end", started, duration);
    statistics_count(job, &answer->stats);
    FOR_EACH (diagnostic, answer->diagnostics) ARRAY_PUSH(&job->arena, &job->diagnostics, *diagnostic);
}

static CompilerAnswer run_front_end(Job *job, Db *db) {
    const CommandLine *line = &job->line;
    CompilerRequest request = job->plan->request;
    request.goal = goal_of(line);
    request.expression = text_of(line->expression ? line->expression : "");
    request.optimizes = job->plan->optimize;
    request.never_folds = line->no_fold;
    request.lists_sources = line->depfile;
    request.store = job->store;
    request.timed = line->stats || line->trace_file;
    request.progress = job->request.terminal ? job_set_activity : NULL;
    request.context = job;
    request.cancelled = &job->cancelled;
    job->plans_used[request.unchecked] |= UINT64_C(1) << platform_index(request.platform);
    uint64_t started = uv_hrtime();
    CompilerAnswer answer = compiler_answer(db, &request, &job->arena);
    project_apply_rules(job->plan, &answer.diagnostics);
    take_answer(job, &answer, started);
    trace_queries(job, db);
    if (line->stats) statistics_tabulate(job, &answer.stats);
    return answer;
}

// False if the database is broken.
static bool compile_plan(Job *job, Db *db, Sources *sources, Backend *backend) {
    if (!job->plan->request.platform) {
        JOB_REPORT(job, DIAG_IMPLEMENTATION_GAP, "the platform `%s` is not implemented",
                   job->plan->platform_name.bytes);
        return true;
    }
    CompilerAnswer answer = run_front_end(job, db);
    explanation_reply(job, answer.explanations);
    if (!answer.cancelled && !diagnostics_exit_status(&job->diagnostics)) {
        switch (goal_of(&job->line)) {
        case GOAL_CHECK:
        case GOAL_EXPLAIN: break;
        case GOAL_ANALYSE: analysis_print(job, &answer.analysis); break;
        case GOAL_LAYOUT: ARRAY_PUSH(&job->arena, &job->layouts, answer.layout); break;
        case GOAL_EMIT_IR: frame_append(&job->reply, FRAME_RESULT, answer.text); break;
        case GOAL_EVALUATE:
            frame_append(&job->reply, FRAME_RESULT, answer.text);
            if (!text_ends_with(answer.text, TEXT("\n"))) frame_append(&job->reply, FRAME_RESULT, TEXT("\n"));
            break;
        case GOAL_PROGRAM: lowering_run(job, db, &answer, TEXT(""), sources, backend); break;
        case GOAL_LIST_TESTS: tests_list(job, &answer); break;
        case GOAL_TESTS: {
            Text arguments = tests_arguments(job, &answer);
            if (arguments.size) lowering_run(job, db, &answer, arguments, sources, backend);
            break;
        }
        }
    }
    if (job->line.depfile && !diagnostics_exit_status(&job->diagnostics)) depfile_reply(job, &answer);
    return !answer.broken;
}

static bool compile_plans(Job *job, const ProjectPlans *plans, Db *db, Sources *sources, Backend *backend) {
    if (job->line.command == COMMAND_FMT) {
        if (plans->plans.count) formatting_run(job, plans->plans.items->format);
        return true;
    }
    PlanReports reports = {0};
    bool is_sound = true;
    FOR_EACH (plan, plans->plans) {
        job->plan = plan;
        is_sound = compile_plan(job, db, sources, backend);
        bool has_failed = diagnostics_exit_status(&job->diagnostics);
        plans_take_reports(job, &reports);
        if (!is_sound || job->cancelled || (has_failed && job->line.fail_fast)) break;
    }
    plans_merge_reports(job, &reports);
    if (job->layouts.count && job->layouts.count == plans->plans.count) layouts_reply(job);
    return is_sound;
}

// `secc layout` has a plan for each `--target`.
static ProjectPlans plans_for_each_platform(Job *job, Db *db, PlanChoice choice) {
    Array(ProjectPlan) all = {0};
    ProjectPlans plans = {0};
    FOR_EACH (platform, job->line.platforms) {
        choice.platform = *platform;
        plans = project_plans(db, &choice, &job->arena);
        if (!plans.plans.count) return plans;
        FOR_EACH (plan, plans.plans) ARRAY_PUSH(&job->arena, &all, *plan);
    }
    plans.plans.items = all.items;
    plans.plans.count = all.count;
    return plans;
}

// Sweeps, and leaves the sources open.
static ProjectPlans make_plans(Job *job, Db *db, Sources *sources) {
    uint64_t started = uv_hrtime();
    sources_begin(sources, db, job->root, job->request.library);
    uint64_t swept = uv_hrtime();
    job->counters.nanoseconds[PHASE_SWEEP] += swept - started;
    trace_phase(job, "finding changes", started, swept - started);
    PlanChoice choice = plans_choice(job);
    bool compares = job->line.command == COMMAND_LAYOUT && job->line.platforms.count;
    ProjectPlans plans = compares ? plans_for_each_platform(job, db, choice) : project_plans(db, &choice, &job->arena);
    take_answer(job, &plans.answer, swept);
    if (plans.plans.count && !plans_suit_command(job, &plans)) plans.plans.count = 0;
    return plans;
}

bool compile_job(Job *job, Db *db, Sources *sources, Backend *backend) {
    if (job->line.command == COMMAND_WHY && !job->line.expression) {
        recomputed_reply(job, db);
        return true;
    }
    history_begin(db, recomputed_account_name(job));
    ProjectPlans plans = make_plans(job, db, sources);
    int lock = -1;
    if (counter_is_needed(&plans)) {
        // Another server may have advanced a counter, so the manifest is read again under the lock.
        lock = files_lock(job, FILES_MANIFEST_LOCK);
        if (lock >= 0) job->counters.counts[COUNTER_FILES_READ] += sources_end(sources);
        plans = lock >= 0 ? make_plans(job, db, sources) : (ProjectPlans){0};
    }
    bool is_sound = !plans.answer.broken && compile_plans(job, &plans, db, sources, backend);
    output_spare_sources(job, sources);
    job->counters.counts[COUNTER_FILES_READ] += sources_end(sources);
    bool advances = counter_is_needed(&plans) && !job->cancelled && !diagnostics_exit_status(&job->diagnostics);
    if (advances) counter_advance(job, &plans);
    if (job->line.watches && is_sound) {
        // The build's own change to the manifest is no reason for another.
        frame_append(&job->reply, FRAME_REVISION,
                     text_format(&job->arena, "%" PRIu64, sources_revision(sources) + advances));
    }
    if (lock >= 0) close(lock);
    if (!job->cancelled) job_leave_workspace(job);
    return is_sound;
}
