// What a database did for its callers' latest requests, and why, in the words of the source. Nothing here runs a query.
// Texts live in the arena that is passed in.
#pragma once

#include "core/engine/engine.h"
#include "queries/compiler.h"

// Starts an account of work, which takes the place of the last one under `name`. Only the latest few are kept.
void history_begin(Db *db, uint64_t name);

typedef enum { WORK_PARSED, WORK_SIGNATURE, WORK_BODY, WORK_LAYOUT, WORK_VALUE, WORK_CODE, WORK_KIND_COUNT } WorkKind;

typedef struct {
    WorkKind kind;
    Text subject;
    Span(Text) chain; // what led to it, nearest first; the last is what was edited
} Recomputation;

typedef struct {
    bool exists;
    Span(Recomputation) caused;            // by an edit, in the order in which they started
    size_t caused_counts[WORK_KIND_COUNT]; // of them all, listed or not
    size_t first_counts[WORK_KIND_COUNT];  // of what no edit caused, as it had not been asked for before
} WorkAccount;

// The account under `name`, or else the latest. It lists no more than `most`.
WorkAccount history_account(Db *db, uint64_t name, size_t most, Arena *arena);

typedef struct {
    const char *query;
    Text subject;
    uint64_t started; // nanoseconds of the monotonic clock
    uint64_t duration;
} TimedQuery;

typedef Span(TimedQuery) TimedQueries;

// The queries of the last request, if it was timed, that took long enough to see.
TimedQueries history_timeline(Db *db, Arena *arena);

// The file, item or type that a query is about, or "", in the scratch memory of `database`, which is a Db.
const char *history_name_subject(void *database, QueryRef query);

// Frees the results of the plan that was used longest ago, unless the latest account used it. False if it frees none.
bool history_forget_idle_plan(Db *db);
