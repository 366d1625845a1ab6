#include "daemon/job/trace.h"

#include "core/diagnostics/json.h"
#include "queries/history/history.h"

static void add_event(Job *job, const char *category, Text name, uint64_t started, uint64_t duration) {
    if (!job->line.trace_file || !duration) return;
    if (job->trace.size) text_append(&job->trace, TEXT(","));
    json_print_and_release(&job->trace, json_pack("{so ss ss sf sf si si}", "name", json_from_text(name), "cat",
                                                  category, "ph", "X", "ts", (double)(started - job->started) / 1e3,
                                                  "dur", (double)duration / 1e3, "pid", 1, "tid", 1));
}

void trace_phase(Job *job, const char *name, uint64_t started, uint64_t duration) {
    add_event(job, "phase", text_of(name), started, duration);
}

void trace_queries(Job *job, Db *db) {
    if (!job->line.trace_file) return;
    TimedQueries queries = history_timeline(db, &job->arena);
    FOR_EACH (query, queries) {
        Text name =
            text_format(&job->arena, "%s%s%s", query->query, query->subject.size ? " " : "", query->subject.bytes);
        add_event(job, query->query, name, query->started, query->duration);
    }
}

void trace_send(Job *job) {
    if (!job->line.trace_file) return;
    trace_phase(job, command_info(job->line.command)->name, job->started, job->counters.nanoseconds[PHASE_TOTAL]);
    frame_append(&job->reply, FRAME_TRACE, TEXT("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n"));
    frame_append(&job->reply, FRAME_TRACE, text_finish(&job->trace));
    frame_append(&job->reply, FRAME_TRACE, TEXT("]}\n"));
}
