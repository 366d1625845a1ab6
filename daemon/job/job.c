#include "daemon/job/job.h"

#include "daemon/job/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

Job *job_create(Text payload, const char *build) {
    Job *job = heap_zeroed(1, sizeof *job);
    job->started = uv_hrtime();
    job->activity_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    job->query_table.arena = &job->arena;
    job->reply.arena = &job->arena;
    if (!request_decode(&job->arena, text_copy(&job->arena, payload), build, &job->request)) {
        job_destroy(job);
        return NULL;
    }
    job->line = command_line_parse(&job->arena, job->request.arguments, &job->diagnostics);
    return job;
}

void job_destroy(Job *job) {
    arena_free(&job->arena);
    free(job);
}

void job_set_activity(void *context, const char *value, uint64_t steps) {
    Job *job = context;
    pthread_mutex_lock(&job->activity_lock);
    job->activity[0] = '\0';
    if (value) snprintf(job->activity, sizeof job->activity, "evaluating %s, %" PRIu64 " steps", value, steps);
    pthread_mutex_unlock(&job->activity_lock);
}

Text job_activity(Job *job, Arena *arena) {
    pthread_mutex_lock(&job->activity_lock);
    Text activity = text_copy(arena, text_of(job->activity));
    pthread_mutex_unlock(&job->activity_lock);
    return activity;
}

static void print_count(TextBuffer *out, size_t count, const char *noun) {
    if (count) text_appendf(out, ", %zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_closing_line(TextBuffer *out, const Job *job) {
    size_t errors = diagnostics_count(&job->diagnostics, SEVERITY_ERROR);
    double milliseconds = (double)job->counters.nanoseconds[PHASE_TOTAL] / 1e6;
    const char *command = command_info(command_line_runs(&job->line) ? COMMAND_BUILD : job->line.command)->name;
    if (out->size) text_append(out, TEXT("\n"));
    if (job->request.color) text_append(out, errors ? TEXT("\033[1;31m") : TEXT("\033[1;32m"));
    text_appendf(out, "%s %s", command, errors ? "failed" : "finished");
    if (job->request.color) text_append(out, TEXT("\033[0m"));
    text_appendf(out, " in %.*f ms", milliseconds < 100, milliseconds);
    print_count(out, errors, "error");
    print_count(out, diagnostics_count(&job->diagnostics, SEVERITY_WARNING), "warning");
    text_append(out, TEXT("\n"));
}

DiagnosticStyle job_style(Job *job) {
    Arena *arena = &job->arena;
    const Request *request = &job->request;
    return (DiagnosticStyle){
        .workspace_prefix = job->root ? path_prefix(arena, request->directory, job->root) : TEXT(""),
        .library_prefix = path_prefix(arena, request->directory, request->library),
        .color = request->color,
    };
}

static void send_diagnostics(Job *job) {
    TextBuffer text = {.arena = &job->arena};
    command_line_print_diagnostics(&text, &job->line, &job->diagnostics, job_style(job));
    if (job->request.terminal && job->root && !job->line.json_diagnostics) print_closing_line(&text, job);
    frame_append(&job->reply, FRAME_ERRORS, text_finish(&text));
}

static void send_stats(Job *job) {
    if (job->line.stats) {
        TextBuffer table = {.arena = &job->arena};
        counters_print_table(&table, &job->counters);
        text_append(&table, text_finish(&job->query_table));
        // With JSON diagnostics, standard error is one document and nothing else.
        frame_append(&job->reply, job->line.json_diagnostics ? FRAME_OUTPUT : FRAME_ERRORS, text_finish(&table));
    }
    if (job->line.stats_file) {
        TextBuffer document = {.arena = &job->arena};
        counters_print_json(&document, &job->counters);
        frame_append(&job->reply, FRAME_STATS, text_finish(&document));
    }
}

void job_conclude(Job *job) {
    job->counters.nanoseconds[PHASE_TOTAL] = uv_hrtime() - job->started;
    send_diagnostics(job);
    send_stats(job);
    char status = (char)diagnostics_exit_status(&job->diagnostics);
    frame_append(&job->reply, FRAME_EXIT, (Text){&status, 1});
}
