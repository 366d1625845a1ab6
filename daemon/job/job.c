#include "daemon/job/job.h"

#include "core/base/map.h"
#include "daemon/job/path.h"
#include "daemon/job/trace.h"
#include "daemon/server/crash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

Job *job_create_empty(const char *build) {
    Job *job = heap_zeroed(1, sizeof *job);
    job->build = build;
    job->started = uv_hrtime();
    job->activity_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    job->query_table.arena = &job->arena;
    job->trace.arena = &job->arena;
    job->reply.arena = &job->arena;
    return job;
}

Job *job_create(Text payload, const char *build) {
    Job *job = job_create_empty(build);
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

const char *job_workspace_name(Job *job) {
    return job->is_action ? path_prefix(&job->arena, job->request.directory, job->root).bytes : job->root;
}

DiagnosticStyle job_style(Job *job) {
    Arena *arena = &job->arena;
    const Request *request = &job->request;
    return (DiagnosticStyle){
        .workspace_prefix =
            job->root && job->groups.count == 1 ? path_prefix(arena, request->directory, job->root) : TEXT(""),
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

// Many places share one source, which `copies` keeps from being copied for each.
static const void *copy_once(Job *job, Map *copies, const void *bytes, size_t size) {
    if (!size) return bytes;
    uint64_t *copy = map_slot(&job->arena, copies, (uintptr_t)bytes);
    if (!*copy) *copy = (uintptr_t)arena_copy(&job->arena, bytes, size);
    return (const void *)(uintptr_t)*copy; // NOLINT(performance-no-int-to-ptr)
}

static Place detach_place(Job *job, Map *copies, Place place) {
    if (!place.path.size) return place;
    Text prefix = place.in_library ? TEXT("") : path_prefix(&job->arena, job->request.directory, job->root);
    place.path = text_format(&job->arena, "%s%.*s", prefix.bytes, TEXT_ARG(place.path));
    place.source.bytes = copy_once(job, copies, place.source.bytes, place.source.size);
    place.line_starts.items =
        copy_once(job, copies, place.line_starts.items, place.line_starts.count * sizeof(uint32_t));
    return place;
}

// The workspace's database goes on to other jobs, so nothing may point into it.
static void detach_diagnostics(Job *job) {
    Map copies = {0};
    FOR_EACH (diagnostic, job->diagnostics) {
        Remark *remarks = ARENA_NEW(&job->arena, Remark, diagnostic->remarks.count);
        for (size_t i = 0; i < diagnostic->remarks.count; i++) {
            const Remark *remark = &diagnostic->remarks.items[i];
            remarks[i] =
                (Remark){remark->kind, text_copy(&job->arena, remark->text), detach_place(job, &copies, remark->place)};
        }
        diagnostic->remarks.items = remarks;
        diagnostic->place = detach_place(job, &copies, diagnostic->place);
        ARRAY_PUSH(&job->arena, &job->earlier, *diagnostic);
    }
    job->diagnostics.count = 0;
}

void job_leave_workspace(Job *job) {
    if (job->groups.count > 1) detach_diagnostics(job);
    if (job->group + 1 == job->groups.count) job_conclude(job);
}

bool job_advance(Job *job) {
    if (job->cancelled || job->group + 1 >= job->groups.count) return false;
    job->root = job->groups.items[++job->group].root;
    memset(job->plans_used, 0, sizeof job->plans_used);
    return true;
}

static void point_to_log(Job *job) {
    FOR_EACH (diagnostic, job->diagnostics) {
        if (diagnostic->code != DIAG_INVARIANT_FAILURE || !crash_log()) continue;
        Text text = text_format(&job->arena, "the server's log is `%s`", crash_log());
        diagnostic_add_remark(&job->arena, diagnostic, (Remark){.kind = REMARK_NOTE, .text = text});
    }
}

void job_conclude(Job *job) {
    FOR_EACH (diagnostic, job->earlier) ARRAY_PUSH(&job->arena, &job->diagnostics, *diagnostic);
    if (job->earlier.count) diagnostics_sort(&job->diagnostics);
    job->counters.nanoseconds[PHASE_TOTAL] = uv_hrtime() - job->started;
    point_to_log(job);
    send_diagnostics(job);
    send_stats(job);
    trace_send(job);
    char status = (char)diagnostics_exit_status(&job->diagnostics);
    frame_append(&job->reply, FRAME_EXIT, (Text){&status, 1});
}
