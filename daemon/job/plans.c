#include "daemon/job/plans.h"

#include "core/base/order.h"
#include "daemon/project/counter.h"

#include <stdlib.h>

static PlanScope scope_of(Command command) {
    if (command == COMMAND_CHECK || command == COMMAND_FMT) return SCOPE_CHECK;
    if (command == COMMAND_BUILD) return SCOPE_BUILD;
    if (command == COMMAND_TEST) return SCOPE_TEST;
    return command == COMMAND_RUN ? SCOPE_RUN : SCOPE_ONE;
}

PlanChoice plans_choice(Job *job) {
    const CommandLine *line = &job->line;
    const InputGroup *group = job_group(job);
    return (PlanChoice){
        .in_project = group->in_project,
        .inputs = {group->inputs.items, group->inputs.count},
        .scope = line->builds_tests ? SCOPE_TEST : scope_of(line->command),
        .platform = line->given[OPTION_TARGET] ? line->platform : NULL,
        .variant = line->variant,
        .os = line->os,
        .arch = line->arch,
        .profile = line->profile,
        .unchecked = {line->given[OPTION_SAFETY], line->unchecked},
        .budgets = {[BUDGET_STEPS] = {line->given[OPTION_CTE_STEPS], line->cte_steps},
                    [BUDGET_DEPTH] = {line->given[OPTION_CTE_DEPTH], line->cte_depth},
                    [BUDGET_MEMORY] = {line->given[OPTION_CTE_MEMORY], line->cte_memory},
                    [BUDGET_VALUE_SIZE] = {line->given[OPTION_CTE_VALUE_SIZE], line->cte_value_size}},
        .build_number = {line->given[OPTION_BUILD_NUMBER], line->build_number},
        .cancelled = &job->cancelled,
        .counts_build = line->command == COMMAND_BUILD && !line->builds_tests,
        .parameters = {line->parameters.items, line->parameters.count},
    };
}

bool plans_suit_command(Job *job, const ProjectPlans *plans) {
    const CommandLine *line = &job->line;
    const ProjectPlan *first = plans->plans.items;
    if (line->output && plans->plans.count > 1) {
        JOB_REPORT(job, DIAG_USAGE, "`-o` names one file, and this build makes %zu", plans->plans.count);
        JOB_HELP(job, "name one target and choose with `--variant`, or leave out `-o` to have them all under `bin`");
    } else if ((job->is_action || line->part_count) && counter_is_needed(plans)) {
        JOB_REPORT(job, DIAG_USAGE, "a worker or a split build cannot advance the manifest's build counter");
        JOB_HELP(job, "give the number with `--build-number`");
    } else if (line->given[OPTION_BUILD_NUMBER] && !first->request.settings.target.size) {
        JOB_REPORT(job, DIAG_USAGE, "`--build-number` needs a target of a project's manifest");
    } else if (command_line_runs(line) && text_starts_with(first->platform_name, TEXT("baremetal-"))) {
        JOB_REPORT(job, DIAG_CANNOT_RUN, "a program for `%s` cannot run on this machine", first->platform_name.bytes);
    } else if (command_line_runs(line) &&
               (first->request.kind == TARGET_LIBRARY || first->request.kind == TARGET_FIRMWARE)) {
        JOB_REPORT(job, DIAG_CANNOT_RUN, "the target `%s` is of the kind `%s`, which cannot be run",
                   first->request.settings.target.bytes, target_kind_name(first->request.kind));
    } else {
        return true;
    }
    return false;
}

void plans_take_reports(Job *job, PlanReports *reports) {
    FOR_EACH (diagnostic, job->diagnostics) ARRAY_PUSH(&job->arena, reports, (PlanReport){*diagnostic, job->plan});
    job->diagnostics.count = 0;
}

static int compare_reports(const void *left_item, const void *right_item) {
    const PlanReport *left = left_item;
    const PlanReport *right = right_item;
    int order = diagnostic_compare(&left->diagnostic, &right->diagnostic);
    return order ? order : ORDER_OF(left->plan, right->plan);
}

// As in "in target `tides`, variant `buoy` (linux-armv7), variant `desk` (linux-amd64)".
static Text describe_plans(Arena *arena, const PlanReport *reports, size_t count) {
    TextBuffer text = {.arena = arena};
    Text target = {0};
    for (size_t i = 0; i < count; i++) {
        const PlanSettings *settings = &reports[i].plan->request.settings;
        if (!settings->variant.size) continue;
        if (!text_equal(settings->target, target)) {
            text_appendf(&text, "%starget `%s`", text.size ? "; " : "in ", settings->target.bytes);
        }
        target = settings->target;
        text_appendf(&text, "%svariant `%s` (%s)", text.size ? ", " : "in ", settings->variant.bytes,
                     reports[i].plan->platform_name.bytes);
    }
    return text_finish(&text);
}

void plans_merge_reports(Job *job, PlanReports *reports) {
    PlanReport *items = reports->items;
    if (reports->count) qsort(items, reports->count, sizeof *items, compare_reports);
    for (size_t first = 0, end = 0; first < reports->count; first = end) {
        Diagnostic merged = items[first].diagnostic;
        while (end < reports->count && diagnostic_compare(&merged, &items[end].diagnostic) == 0) end++;
        Text plans = describe_plans(&job->arena, &items[first], end - first);
        if (plans.size) diagnostic_add_remark(&job->arena, &merged, (Remark){.kind = REMARK_NOTE, .text = plans});
        ARRAY_PUSH(&job->arena, &job->diagnostics, merged);
    }
}
