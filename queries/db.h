// What every query works with: the database, its memory, and the way a query is declared. queries.def lists them all.
#pragma once

#include "core/base/invariant.h"
#include "core/engine/engine.h"
#include "queries/compiler.h"
#include "queries/history/ledger.h"
#include "queries/types/core.h"

DECLARE_ID(PlanId);
typedef struct NameLog NameLog;

typedef struct {
    InstanceId value;
    uint64_t steps;
} StepCount;

struct Db {
    Interner interner;
    Engine *engine;
    SourceHost host;
    CteCache *bytecode;
    Symbol core_names[CORE_COUNT];

    // The request being answered. Every query of a plan runs under that plan's own request, so the plan is added to
    // keys here rather than passed from hand to hand, and reading `plan` or `platform` is reading the key.
    PlanId plan;
    const Platform *platform;
    const CompilerRequest *request; // for inputs only
    NameLog *name_log;              // that of item_mentions, while it is the running query
    uint64_t cte_steps;
    uint64_t values_restored; // from the disk cache
    StepCount costliest[5];   // of the values that the request has evaluated, costliest first

    Array(Symbol) parameters_read; // under any plan, so that a request can have each read again
    Map is_parameter_read;

    Ledger ledger;
    bool edited;         // since the last request
    size_t edited_bytes; // what the database grew by in requests that followed an edit
};

typedef enum {
#define QUERY(name, Key, Result, kind, layer, fingerprint) QUERY_##name,
#include "queries/queries.def"
#undef QUERY
    QUERY_COUNT
} QueryId;

// `name` gives the memoized result, valid for the rest of the request; `compute_name` is the rule itself, which only
// the engine calls. In every result, zeroes mean "failed, and the cause is reported elsewhere".
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DECLARE_QUERY(name, Key, Result)                                                                               \
    const Result *name(Db *db, Key key) __attribute__((returns_nonnull));                                              \
    QueryRef name##_ref(Db *db, Key key);                                                                              \
    Result compute_##name(Db *db, Key key)
// NOLINTEND(bugprone-macro-parentheses)

// Runs `request` in the engine, and leaves in `answer` how that ended and what work it took.
void compiler_run(Db *db, uint64_t domain, void (*request)(void *), void *argument, Arena *arena,
                  CompilerAnswer *answer);
// The same under the request's plan.
void compiler_run_planned(Db *db, const CompilerRequest *request, void (*run)(void *), void *argument, Arena *arena,
                          CompilerAnswer *answer);

Engine *db_create_engine(Db *db);
const char *db_query_name(QueryId query);
bool db_query_is_input(QueryId query);
// The key that `name_ref` was given.
const void *db_query_key(const QueryRef *query);

// Between requests: has an input read again.
static inline void db_invalidate(Db *db, QueryRef input) {
    engine_invalidate(db->engine, (unsigned)input.query, input.key);
}

// Lasts until the running query ends.
static inline Arena *db_scratch(Db *db) {
    return engine_scratch(db->engine);
}

// Makes a span of the running query's result a copy of an Array or Span.
#define KEEP(db, span, sequence)                                                                                       \
    ((span).count = (sequence).count,                                                                                  \
     (span).items = engine_keep((db)->engine, (sequence).items, (sequence).count * sizeof *(span).items))

#define PUSH(db, array, ...) ARRAY_PUSH(db_scratch(db), array, __VA_ARGS__)
#define SAME(left, right) ((left).hash == (right).hash)

static inline Symbol db_symbol(Db *db, Text text) {
    return symbol_intern(&db->interner, text);
}

static inline Text db_text(Db *db, Symbol symbol) {
    return symbol_text(&db->interner, symbol);
}

static inline const char *db_spelling(Db *db, Symbol symbol) {
    return db_text(db, symbol).bytes;
}

static inline uint64_t db_intern(Db *db, const void *record, size_t size) {
    return intern_bytes(&db->interner, record, size);
}

static inline const void *db_interned(Db *db, uint64_t id) {
    return interned_bytes(&db->interner, id).bytes;
}

// A string in scratch memory.
const char *db_format(Db *db, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));
