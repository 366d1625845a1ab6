#include "daemon/job/statistics.h"

#include <inttypes.h>
#include <stdlib.h>

void statistics_count(Job *job, const CompilerStats *stats) {
    uint64_t *counts = job->counters.counts;
    counts[COUNTER_QUERIES_EXECUTED] += stats->queries_executed;
    counts[COUNTER_QUERIES_REUSED] += stats->queries_reused;
    counts[COUNTER_FILES_PARSED] += stats->files_parsed;
    counts[COUNTER_BODIES_CHECKED] += stats->bodies_checked;
    counts[COUNTER_VALUES_EVALUATED] += stats->values_evaluated;
    counts[COUNTER_CTE_STEPS] += stats->cte_steps;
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

void statistics_tabulate(Job *job, const CompilerStats *stats) {
    print_slowest_queries(job, stats);
    print_costliest_values(job, stats);
}
