#include "daemon/job/compile.h"

#include "daemon/job/analysis.h"
#include "daemon/job/depfile.h"
#include "daemon/job/explanation.h"
#include "daemon/job/layouts.h"
#include "daemon/job/libraries.h"
#include "daemon/job/output.h"
#include "daemon/job/parts.h"
#include "daemon/job/plans.h"
#include "daemon/job/products.h"
#include "daemon/job/recomputed.h"
#include "daemon/job/tests.h"
#include "daemon/job/trace.h"
#include "daemon/project/clean.h"
#include "daemon/project/counter.h"
#include "daemon/project/files.h"
#include "daemon/project/formatting.h"
#include "queries/history/history.h"

#include <inttypes.h>
#include <stdlib.h>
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

static EmitStage stage_of(Command command) {
    if (command == COMMAND_EMIT_SEC_MLIR) return EMIT_SEC_MLIR;
    return command == COMMAND_EMIT_MLIR ? EMIT_MLIR : EMIT_LLVM;
}

static int slowest_first(const void *left_item, const void *right_item) {
    const QueryStats *left = left_item;
    const QueryStats *right = right_item;
    if (left->nanoseconds == right->nanoseconds) return strcmp(left->query, right->query);
    return left->nanoseconds > right->nanoseconds ? -1 : 1;
}

static void print_slowest_queries(Job *job, const CompilerStats *stats) {
    enum { ROWS = 10 };
    size_t count = stats->by_query.count;
    QueryStats *rows = arena_copy(&job->arena, stats->by_query.items, count * sizeof *rows);
    qsort(rows, count, sizeof *rows, slowest_first);
    for (size_t i = 0; i < count && i < ROWS && rows[i].executed; i++) {
        if (!i)
            text_appendf(&job->query_table, "\n%-24s %10s %12s %10s\n", "slowest queries", "", "executed", "reused");
        text_appendf(&job->query_table, "%-24s %10.2f ms %9" PRIu64 " %10" PRIu64 "\n", rows[i].query,
                     (double)rows[i].nanoseconds / 1e6, rows[i].executed, rows[i].reused);
    }
}

static void print_costliest_values(Job *job, const CompilerStats *stats) {
    if (stats->costliest_values.count) text_appendf(&job->query_table, "\n%-24s %10s\n", "costliest values", "steps");
    FOR_EACH (cost, stats->costliest_values) {
        if (cost != stats->costliest_values.items && cost->steps < stats->cte_steps / 100) break;
        text_appendf(&job->query_table, "%-24.*s %10" PRIu64 " %5.1f%%\n", TEXT_ARG(cost->value), cost->steps,
                     100 * (double)cost->steps / (double)stats->cte_steps);
    }
}

static void record_stats(Job *job, const CompilerStats *stats) {
    uint64_t *counts = job->counters.counts;
    counts[COUNTER_QUERIES_EXECUTED] += stats->queries_executed;
    counts[COUNTER_QUERIES_REUSED] += stats->queries_reused;
    counts[COUNTER_FILES_PARSED] += stats->files_parsed;
    counts[COUNTER_BODIES_CHECKED] += stats->bodies_checked;
    counts[COUNTER_VALUES_EVALUATED] += stats->values_evaluated;
    counts[COUNTER_CTE_STEPS] += stats->cte_steps;
}

static void take_answer(Job *job, const CompilerAnswer *answer, uint64_t started) {
    uint64_t duration = uv_hrtime() - started;
    job->counters.nanoseconds[PHASE_FRONT_END] += duration;
    trace_phase(job, "front end", started, duration);
    record_stats(job, &answer->stats);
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
    if (line->stats) {
        print_slowest_queries(job, &answer.stats);
        print_costliest_values(job, &answer.stats);
    }
    return answer;
}

// The assembler starts each message with a place in its own input, and follows it with the line and a marker.
static void report_assembly(Job *job, Text messages) {
    const char *cause = messages.bytes;
    if (cause[0] == '<' && strstr(cause, ": ")) cause = strstr(cause, ": ") + 2;
    JOB_REPORT(job, DIAG_INVALID_ASSEMBLY, "this is not valid assembly for %s: %.*s", job->plan->platform_name.bytes,
               (int)strcspn(cause, "\n"), cause);
}

static bool record_lowering(Job *job, const LowerResult *result) {
    job->counters.counts[COUNTER_FUNCTIONS_COMPILED] += result->functions_compiled;
    job->counters.counts[COUNTER_FUNCTIONS_REUSED] += result->functions_reused;
    job->counters.nanoseconds[PHASE_CODE_GENERATION] += result->compile_nanoseconds;
    job->counters.nanoseconds[PHASE_LINK] += result->link_nanoseconds;
    uint64_t link_started = uv_hrtime() - result->link_nanoseconds;
    trace_phase(job, "code generation", link_started - result->compile_nanoseconds, result->compile_nanoseconds);
    trace_phase(job, "link", link_started, result->link_nanoseconds);
    switch (result->status) {
    case LOWER_OK:
    case LOWER_CANCELLED: break;
    case LOWER_TOOL_FAILED: JOB_REPORT(job, DIAG_LINK_FAILED, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_UNWRITABLE: JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_BAD_ASSEMBLY: report_assembly(job, result->text); break;
    case LOWER_UNSUPPORTED: JOB_REPORT(job, DIAG_IMPLEMENTATION_GAP, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_BROKEN: JOB_REPORT(job, DIAG_INVARIANT_FAILURE, "%.*s", TEXT_ARG(result->text)); break;
    }
    if (result->help.size) JOB_HELP(job, "%.*s", TEXT_ARG(result->help));
    return result->status == LOWER_OK;
}

static void keep_stage(Job *job, const CodeProgram *program, const LowerOptions *options, Backend *backend,
                       EmitStage stage) {
    const char *path = text_format(&job->arena, "%s.%s", job->output, stage == EMIT_MLIR ? "mlir" : "ll").bytes;
    LowerResult result = lower_emit(backend, program, options, stage, &job->arena);
    bool is_listed =
        !job->plan->request.settings.target.size || job->line.output || job->is_action || clean_remember(job, path);
    if (record_lowering(job, &result) && is_listed) files_replace(job, path, result.text);
}

static void run_back_end(Job *job, Db *db, const CompilerAnswer *answer, Text arguments, const Sources *sources,
                         Backend *backend) {
    Command command = job->line.command;
    const CodeProgram *program = &answer->program;
    LowerOptions options = {
        .platform = job->plan->request.platform,
        .kind = job->plan->request.kind,
        .optimize = job->plan->optimize,
        .debug_information = job->plan->debug_information,
        .workspace_root = text_of(job->root),
        .library_root = text_of(job->request.library),
        .store = job->store,
        .always_uses_lld = job->line.always_uses_lld,
        .cancelled = &job->cancelled,
    };
    if (job->line.no_daemon || options.optimize) {
        // Such an output is the same wherever its sources and the compiler lie.
        options.workspace_root = TEXT(".");
        options.library_root = TEXT("stdlib");
    }
    const char *cache = job->request.cache_directory;
    if (*cache) options.spare_directory = text_format(&job->arena, "%s/spare", cache).bytes;
    bool runs = command_line_runs(&job->line);
    if (command != COMMAND_BUILD && !runs) {
        LowerResult result = lower_emit(backend, program, &options, stage_of(command), &job->arena);
        if (record_lowering(job, &result)) frame_append(&job->reply, FRAME_RESULT, result.text);
        return;
    }
    const char *output = output_choose(job, sources);
    if (!output || !libraries_resolve(job, output, &options.inputs) || !parts_prepare(job, &options)) return;
    job->output = output;
    if (!products_find_script(job, output, &options.linker_script)) return;
    const char *header = options.kind == TARGET_LIBRARY && !options.part ? products_header_path(job, output) : "";
    if (!header) return;
    bool is_executable = options.linker_script || (options.kind != TARGET_LIBRARY && options.kind != TARGET_FIRMWARE);
    unsigned mode = runs ? S_IRWXU : (is_executable ? ACCESSPERMS : DEFFILEMODE) & ~job->request.umask;
    LowerResult result = lower_build(backend, program, &options, output, mode, &job->arena);
    if (result.status == LOWER_OK && *header) products_write_header(job, header, answer->text);
    if (result.status == LOWER_OK && options.part) parts_write(job, &options, output);
    if (result.status == LOWER_OK && job->line.given[OPTION_KEEP_MLIR])
        keep_stage(job, program, &options, backend, EMIT_MLIR);
    if (result.status == LOWER_OK && job->line.given[OPTION_KEEP_LLVM])
        keep_stage(job, program, &options, backend, EMIT_LLVM);
    if (record_lowering(job, &result) && runs) {
        frame_append(&job->reply, FRAME_PLATFORM, job->plan->platform_name);
        frame_append(&job->reply, FRAME_PROGRAM, text_of(output));
        if (arguments.size) frame_append(&job->reply, FRAME_PROGRAM, arguments);
    }
    if (!result.function) return;
    job->diagnostics.items[job->diagnostics.count - 1].place =
        compiler_place(db, program, result.function, result.position);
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
        case GOAL_PROGRAM: run_back_end(job, db, &answer, TEXT(""), sources, backend); break;
        case GOAL_LIST_TESTS: tests_list(job, &answer); break;
        case GOAL_TESTS: {
            Text arguments = tests_arguments(job, &answer);
            if (arguments.size) run_back_end(job, db, &answer, arguments, sources, backend);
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
