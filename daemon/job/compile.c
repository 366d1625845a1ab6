#include "daemon/job/compile.h"

#include "daemon/job/explanation.h"
#include "daemon/job/output.h"
#include "daemon/job/tests.h"

#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

static Goal goal_of(const CommandLine *line) {
    Command command = line->command;
    if (command == COMMAND_TEST) return line->lists_tests ? GOAL_LIST_TESTS : GOAL_TESTS;
    if (command == COMMAND_CHECK) return GOAL_CHECK;
    if (command == COMMAND_WHY) return GOAL_EXPLAIN;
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
    counts[COUNTER_QUERIES_EXECUTED] = stats->queries_executed;
    counts[COUNTER_QUERIES_REUSED] = stats->queries_reused;
    counts[COUNTER_FILES_PARSED] = stats->files_parsed;
    counts[COUNTER_BODIES_CHECKED] = stats->bodies_checked;
    counts[COUNTER_VALUES_EVALUATED] = stats->values_evaluated;
    counts[COUNTER_CTE_STEPS] = stats->cte_steps;
    if (!job->line.stats) return;
    print_slowest_queries(job, stats);
    print_costliest_values(job, stats);
}

static CompilerAnswer run_front_end(Job *job, Db *db, Sources *sources) {
    const CommandLine *line = &job->line;
    CompilerRequest request = {
        .goal = goal_of(line),
        .entry = job->entry,
        .entry_is_directory = !job->entry.size,
        .platform = line->platform,
        .kind = job->kind,
        .unchecked = line->unchecked,
        .budgets = {[BUDGET_STEPS] = line->cte_steps,
                    [BUDGET_DEPTH] = line->cte_depth,
                    [BUDGET_MEMORY] = line->cte_memory,
                    [BUDGET_VALUE_SIZE] = line->cte_value_size},
        .expression = text_of(line->expression ? line->expression : ""),
        .timed = line->stats,
        .progress = job->request.terminal ? job_set_activity : NULL,
        .context = job,
        .cancelled = &job->cancelled,
    };
    uint64_t started = uv_hrtime();
    sources_begin(sources, db, job->root, job->request.library);
    uint64_t swept = uv_hrtime();
    CompilerAnswer answer = compiler_answer(db, &request, &job->arena);
    job->counters.counts[COUNTER_FILES_READ] = sources_end(sources);
    job->counters.nanoseconds[PHASE_SWEEP] = swept - started;
    job->counters.nanoseconds[PHASE_FRONT_END] = uv_hrtime() - swept;
    record_stats(job, &answer.stats);
    FOR_EACH (diagnostic, answer.diagnostics) ARRAY_PUSH(&job->arena, &job->diagnostics, *diagnostic);
    return answer;
}

static bool record_lowering(Job *job, const LowerResult *result) {
    job->counters.counts[COUNTER_FUNCTIONS_COMPILED] = result->functions_compiled;
    job->counters.counts[COUNTER_FUNCTIONS_REUSED] = result->functions_reused;
    job->counters.nanoseconds[PHASE_CODE_GENERATION] = result->compile_nanoseconds;
    job->counters.nanoseconds[PHASE_LINK] = result->link_nanoseconds;
    switch (result->status) {
    case LOWER_OK:
    case LOWER_CANCELLED: break;
    case LOWER_TOOL_FAILED: JOB_REPORT(job, DIAG_LINK_FAILED, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_UNSUPPORTED: JOB_REPORT(job, DIAG_IMPLEMENTATION_GAP, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_BROKEN: JOB_REPORT(job, DIAG_INVARIANT_FAILURE, "%.*s", TEXT_ARG(result->text)); break;
    }
    return result->status == LOWER_OK;
}

static void run_back_end(Job *job, const CodeProgram *program, Text arguments, const Sources *sources,
                         Backend *backend) {
    Command command = job->line.command;
    LowerOptions options = {
        .platform = job->line.platform,
        .kind = job->kind,
        .optimize = job->line.profile != PROFILE_DEBUG,
        .debug_information = job->line.profile == PROFILE_DEBUG,
        .workspace_root = text_of(job->root),
        .library_root = text_of(job->request.library),
        .store = job->store,
        .always_uses_lld = job->line.always_uses_lld,
        .cancelled = &job->cancelled,
    };
    const char *cache = job->request.cache_directory;
    if (*cache) options.spare_directory = text_format(&job->arena, "%s/spare", cache).bytes;
    bool runs = command_line_runs(&job->line);
    if (command != COMMAND_BUILD && !runs) {
        LowerResult result = lower_emit(backend, program, &options, stage_of(command), &job->arena);
        if (record_lowering(job, &result)) frame_append(&job->reply, FRAME_RESULT, result.text);
        return;
    }
    const char *output = output_choose(job, sources);
    if (!output) return;
    unsigned mode = runs ? S_IRWXU : ACCESSPERMS & ~job->request.umask;
    LowerResult result = lower_build(backend, program, &options, output, mode, &job->arena);
    if (record_lowering(job, &result) && runs) {
        frame_append(&job->reply, FRAME_PROGRAM, text_of(output));
        if (arguments.size) frame_append(&job->reply, FRAME_PROGRAM, arguments);
    }
}

bool compile_job(Job *job, Db *db, Sources *sources, Backend *backend) {
    CompilerAnswer answer = run_front_end(job, db, sources);
    explanation_reply(job, answer.explanations);
    if (!answer.cancelled && !diagnostics_exit_status(&job->diagnostics)) {
        switch (goal_of(&job->line)) {
        case GOAL_CHECK:
        case GOAL_EXPLAIN: break;
        case GOAL_EMIT_IR: frame_append(&job->reply, FRAME_RESULT, answer.text); break;
        case GOAL_EVALUATE:
            frame_append(&job->reply, FRAME_RESULT, answer.text);
            if (!text_ends_with(answer.text, TEXT("\n"))) frame_append(&job->reply, FRAME_RESULT, TEXT("\n"));
            break;
        case GOAL_PROGRAM: run_back_end(job, &answer.program, TEXT(""), sources, backend); break;
        case GOAL_LIST_TESTS: tests_list(job, &answer); break;
        case GOAL_TESTS: {
            Text arguments = tests_arguments(job, &answer);
            if (arguments.size) run_back_end(job, &answer.program, arguments, sources, backend);
            break;
        }
        }
    }
    if (!job->cancelled) job_conclude(job);
    return !answer.broken;
}
