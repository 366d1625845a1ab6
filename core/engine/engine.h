// The query engine. It memoizes pure functions of a key, records what they read, and after an input changes re-runs
// only what that change reaches. It knows nothing of Sec. One thread uses an engine at a time.
#pragma once

#include "core/base/array.h"
#include "core/base/hash.h"

#include <stdatomic.h>

typedef struct Engine Engine;

typedef enum {
    QUERY_INPUT,    // reads the outside world and no query; runs again only after engine_invalidate
    QUERY_DERIVED,  // marked when something it read may have changed, and verified when it is next asked for
    QUERY_FIREWALL, // marking stops here until engine_run has found that its result really changed
} QueryKind;

enum { QUERY_KEY_LIMIT = 32 };

typedef struct {
    const char *name;
    QueryKind kind;
    // A query reads only queries of its own layer or a lower one. Firewalls are settled lowest layer first; a result
    // in the layer being settled is verified before it is trusted, so that no query ever sees a stale read.
    uint8_t layer;
    // The key starts with a non-zero uint64_t that names its domain. Such a query reads only its own domain and
    // queries without one, and a run for another domain leaves its firewalls unsettled. A query without a domain
    // reads none that has one; a request may, and the domain is then settled first.
    bool has_domain;
    size_t key_size; // at most QUERY_KEY_LIMIT; keys are compared and hashed as bytes
    size_t result_size;
    // `result` arrives zeroed. A zeroed result is also what every member of a cycle gets.
    void (*compute)(void *context, const void *key, void *result);
    // NULL if the result holds no pointer, so that its bytes can be hashed. It must cover all that readers use: when a
    // query runs again and gives the same fingerprint, the old result stays and the new one is dropped.
    void (*fingerprint)(Fingerprint *fingerprint, const void *result);
} QueryDefinition;

HASHED_BEGIN
// Names one query and key. Unused key bytes are zero.
typedef struct {
    uint64_t query;
    uint64_t key[QUERY_KEY_LIMIT / sizeof(uint64_t)];
} QueryRef;
HASHED_END

// Each member asked for the next, and the last for the first. The rotation does not depend on the entry point.
typedef struct {
    Fingerprint fingerprint;
    Span(QueryRef) members;
} Cycle;

// What a query said beside its result. A member of a cycle keeps what it said before it was unwound.
typedef struct {
    const void *bytes; // everything passed to engine_note, in order, aligned to 8
    size_t size;
    Span(QueryRef) adopted;
    const Cycle *cycle; // NULL unless this query is a member of one
} Notes;

typedef enum { ENGINE_FINISHED, ENGINE_CANCELLED, ENGINE_BROKEN } EngineOutcome;

// `definitions` must outlive the engine. `context` is passed to every compute function.
Engine *engine_create(const QueryDefinition *definitions, size_t count, void *context);
void engine_destroy(Engine *engine);

// Between runs: says that an input may have changed. The next run reads it again, if it was ever read.
void engine_invalidate(Engine *engine, unsigned query, const void *key);

// Reads invalidated inputs, settles the firewalls of `domain` and of no domain, and calls `request`, which may fetch.
// Setting `*cancelled` (which may be NULL) from any thread unwinds the run and stores nothing unfinished. A broken
// INVARIANT unwinds it too, as ENGINE_BROKEN. Whatever a run returned stays valid until the next run.
EngineOutcome engine_run(Engine *engine, uint64_t domain, const atomic_bool *cancelled, void (*request)(void *),
                         void *argument);
// After ENGINE_BROKEN: which invariant broke, and in which query.
const char *engine_breakage(const Engine *engine);
// Lets a failure say what its query was about. `name_key` fetches nothing, and gives "" for a key without a name.
void engine_name_keys(Engine *engine, const char *(*name_key)(void *context, QueryRef query));

// The rest is for use during a run. Any fetch may unwind its caller, so callers hold only scratch and kept memory.

const void *engine_fetch(Engine *engine, unsigned query, const void *key) __attribute__((returns_nonnull));
// Depends on the query's notes, which have a fingerprint of their own, and not on its result.
Notes engine_fetch_notes(Engine *engine, QueryRef query);
// What a query read when it last ran, in order and in scratch memory. Only the request may ask.
typedef Span(QueryRef) QueryRefs;
QueryRefs engine_fetch_reads(Engine *engine, QueryRef query);
QueryRef engine_ref(const Engine *engine, unsigned query, const void *key);

// False in the request itself, which has no notes.
bool engine_in_query(const Engine *engine);
// Whether the innermost running query is this one.
bool engine_is_running(const Engine *engine, unsigned query);
// Runs another query's rule as part of the running one, which gets its reads and notes. The result is dropped.
void engine_rehearse(Engine *engine, QueryRef query);
// The running query's last result, which is zeroed if it has none. It is there to be copied from, to save work: what
// the query gives must not depend on it.
const void *engine_previous(const Engine *engine);
// Appends pointer-free bytes, a multiple of 8 in size, to the running query's notes.
void engine_note(Engine *engine, const void *bytes, size_t size);
// How many it has appended so far.
size_t engine_noted_size(Engine *engine);
// Lists another query in the running query's notes, so that whoever gathers these notes gathers those too.
void engine_adopt(Engine *engine, QueryRef query);

// Memory that lasts until the running query (or the request, outside any) ends or is unwound. It is one stack for
// all frames: a frame must not grow an array of its caller's.
Arena *engine_scratch(Engine *engine);
// Memory owned by the running query's result: a copy of `bytes`, or zeroes if `bytes` is NULL. NULL if `size` is 0.
void *engine_keep(Engine *engine, const void *bytes, size_t size);
// Calls `release(resource)` when the running query ends or is unwound, for what cannot live in scratch memory.
void engine_defer(Engine *engine, void (*release)(void *), void *resource);
// Unwinds the run if it was cancelled. Every fetch that has work to do does this itself.
void engine_poll(Engine *engine);

typedef struct {
    uint64_t executed;    // compute ran
    uint64_t reused;      // fetched or verified without running
    uint64_t nanoseconds; // in compute, without the queries it ran; counted only while timing is on
} QueryCounts;

// The counts of the current or last run.
QueryCounts engine_counts(const Engine *engine, unsigned query);
void engine_set_timing(Engine *engine, bool on);
// Calls `observe` before each execution; NULL stops that.
void engine_observe(Engine *engine, void (*observe)(void *observer, QueryRef query), void *observer);
size_t engine_bytes_held(const Engine *engine);
// Between runs: frees every result of a domain, which is computed again if it is asked for.
void engine_forget_domain(Engine *engine, uint64_t domain);

// Names a query and key for as long as the engine lives.
typedef uint32_t QueryNumber;
typedef Span(QueryNumber) QueryNumbers;

// What the last run executed, in the order in which they started.
QueryNumbers engine_executed(const Engine *engine);
QueryRef engine_ref_numbered(const Engine *engine, QueryNumber number);
// Why it was last executed: the first of its reads that had changed or, the first time, the query that asked for it.
// False for an input that was read again, and for what the request itself asked for first.
bool engine_cause(const Engine *engine, QueryNumber number, QueryNumber *cause);

enum { ENGINE_SHORTEST_SPAN = 20000 };

// In nanoseconds of the monotonic clock, with the queries that it ran.
typedef struct {
    QueryNumber number;
    uint64_t started;
    uint64_t duration;
} QuerySpan;

typedef Span(QuerySpan) QuerySpans;

// If timing was on, the executions of the last run that took ENGINE_SHORTEST_SPAN or longer.
QuerySpans engine_spans(const Engine *engine);
