// Serves requests as a workspace does, but in this process, which is many times faster than starting one for each.
#include "history.h"

#include "daemon/job/compile.h"
#include "daemon/job/input.h"
#include "queries/db.h"
#include "queries/history/history.h"

#include <stdlib.h>

typedef struct {
    Sources *sources;
    Db *db;
} Database;

typedef struct {
    History *history;
    const char *directory;
    const char *library;
    Backend *backend;
    Database warm;
    Job *job;
    size_t queries_before_cancelling;
} Embedded;

static Database open_database(bool will_be_reused) {
    Sources *sources = sources_create(will_be_reused);
    return (Database){sources, compiler_create(sources_host(sources))};
}

static void close_database(Database database) {
    compiler_destroy(database.db);
    sources_destroy(database.sources);
}

static Outcome read_reply(Arena *arena, Text reply) {
    Outcome outcome = {0};
    TextBuffer output = {.arena = arena};
    TextBuffer errors = {.arena = arena};
    for (Frame frame; frame_take(&reply, &frame) == FRAME_COMPLETE;) {
        if (frame.kind == FRAME_EXIT) {
            outcome.status = (uint8_t)frame.payload.bytes[0];
        } else {
            text_append(frame.kind == FRAME_ERRORS ? &errors : &output, frame.payload);
        }
    }
    outcome.output = text_finish(&output);
    outcome.errors = text_finish(&errors);
    return outcome;
}

static Outcome serve(Embedded *embedded, Database database, Words arguments) {
    Arena *arena = &embedded->history->arena;
    TextBuffer frame = {.arena = arena};
    Request request = {
        .directory = embedded->directory, .library = embedded->library, .run_directory = "", .arguments = arguments};
    request_encode(&frame, &request, "");
    Job *job = embedded->job = job_create((Text){frame.bytes + FRAME_HEADER_SIZE, frame.size - FRAME_HEADER_SIZE}, "");
    if (!job->diagnostics.count && input_resolve(job)) {
        compile_job(job, database.db, database.sources, embedded->backend);
    } else {
        job_conclude(job);
    }
    Outcome outcome = read_reply(arena, text_finish(&job->reply));
    job_destroy(job);
    return outcome;
}

static Outcome ask_warm(void *context, Words arguments) {
    Embedded *embedded = context;
    Outcome outcome = serve(embedded, embedded->warm, arguments);
    // Neither may disturb what follows.
    if (history_one_in(embedded->history, 8)) history_forget_idle_plan(embedded->warm.db);
    if (history_one_in(embedded->history, 8)) serve(embedded, embedded->warm, (Words){(Word[]){"why"}, 1});
    return outcome;
}

static Outcome ask_cold(void *context, Words arguments) {
    Database database = open_database(false);
    Outcome outcome = serve(context, database, arguments);
    close_database(database);
    return outcome;
}

static void count_down(void *context, QueryRef query) {
    (void)query;
    Embedded *embedded = context;
    if (embedded->queries_before_cancelling-- == 0) embedded->job->cancelled = true;
}

static void interrupt(void *context, Words arguments) {
    Embedded *embedded = context;
    History *history = embedded->history;
    embedded->queries_before_cancelling = history_pick(history, (size_t)2 << history_pick(history, 11));
    engine_observe(embedded->warm.db->engine, count_down, embedded);
    ask_warm(embedded, arguments);
    engine_observe(embedded->warm.db->engine, NULL, NULL);
}

static void restart(void *context) {
    Embedded *embedded = context;
    close_database(embedded->warm);
    embedded->warm = open_database(true);
}

Subject subject_embedded(History *history, const char *library) {
    Embedded *embedded = ARENA_NEW(&history->arena, Embedded, 1);
    *embedded = (Embedded){.history = history,
                           .library = library,
                           .directory = realpath(PROGRAM, NULL),
                           .backend = lower_create(1),
                           .warm = open_database(true)};
    return (Subject){embedded, false, ask_warm, ask_cold, interrupt, restart};
}
