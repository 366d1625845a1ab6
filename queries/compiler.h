// The front end as its callers see it: a database of one workspace, and the requests that it answers. It does no I/O.
// One thread uses a database at a time, and that thread needs a stack of COMPILER_STACK_SIZE.
#pragma once

#include "core/base/store.h"
#include "core/diagnostics/diagnostic.h"
#include "core/model/analysis.h"
#include "core/model/code.h"
#include "core/model/platform.h"
#include "core/model/product.h"
#include "cte/cte.h"
#include "queries/layout/description.h"
#include "queries/plan/settings.h"
#include "queries/values/explanation.h"

#include <stdatomic.h>

// Reserved, and committed only as it is used. Dependency chains have no depth limit, as one would depend on the cache.
#define COMPILER_STACK_SIZE ((size_t)4 << 30)

typedef struct Db Db;

// A file or directory. Paths are relative, with `/` between components; a root's own path is empty.
typedef struct {
    Text path;
    bool in_library; // under the standard library's root rather than the workspace's
} SourcePath;

typedef struct {
    Text name;
    bool is_directory; // after following links
} SourceEntry;

typedef Array(SourceEntry) SourceEntries;

// How a database reads. Each function returns 0 or an errno value, and allocates from `arena`. Whoever provides these
// must call compiler_invalidate when an answer, a failure included, may have changed. Of a listing, only directories
// and `.sec` files matter.
typedef struct {
    void *context;
    int (*read_file)(void *context, SourcePath path, Arena *arena, Text *contents);
    int (*list_directory)(void *context, SourcePath path, Arena *arena, SourceEntries *entries);
} SourceHost;

Db *compiler_create(SourceHost host);
void compiler_destroy(Db *db);
void compiler_invalidate(Db *db, SourcePath path);
// Ids are never reused, so edits leave garbage. True once it outweighs what is live, and starting afresh pays.
bool compiler_is_mostly_garbage(const Db *db);
size_t compiler_bytes_held(const Db *db);

typedef enum {
    GOAL_CHECK,
    GOAL_EVALUATE, // checks, then leaves the value of `expression` in the answer's text
    GOAL_EXPLAIN,  // checks, then even after an error explains the values that `expression` names
    GOAL_LAYOUT,   // checks, then describes the type that `expression` spells
    GOAL_EMIT_IR,  // checks, then leaves the Semantic IR of the workspace's modules in the answer's text
    GOAL_PROGRAM,  // checks, demands an entry point, then leaves the answer's program, and a library's C header as its
                   // text
    GOAL_ANALYSE,  // the same, but leaves the answer's analysis
    GOAL_LIST_TESTS, // checks a test plan, then leaves the answer's tests
    GOAL_TESTS,      // the same, and a program that runs them
} Goal;

typedef struct {
    Goal goal;
    Text entry;      // the file that is the entry module, or the directory whose files are
    Text companions; // more files of a lone entry module, beside the first; each between slashes
    bool entry_is_directory;
    bool entry_in_library; // checks a module of the library whole, rather than as far as a program reaches
    const Platform *platform;
    TargetKind kind;
    bool lacks_bit_precise_integers;
    bool unchecked;
    bool optimizes; // the program is for an optimising back end
    bool never_folds;
    uint64_t budgets[BUDGET_COUNT];
    bool is_hasty; // a plan of its own, so that an editor's small budgets do not disturb what the full ones gave
    PlanSettings settings;
    Text expression;
    const Store *store; // for costly values; may be NULL
    bool lists_sources;
    bool timed;                   // measure where the time goes
    const atomic_bool *cancelled; // may be NULL
    // May be NULL. Called every few milliseconds of a long evaluation, and with no value when that ends.
    void (*progress)(void *context, const char *value, uint64_t steps);
    void *context;
} CompilerRequest;

typedef struct {
    const char *query;
    uint64_t executed;
    uint64_t reused;
    uint64_t nanoseconds;
} QueryStats;

typedef struct {
    Text value;
    uint64_t steps;
} ValueStats;

typedef struct {
    uint64_t queries_executed; // derived queries; reading an input again is not counted
    uint64_t queries_reused;
    uint64_t files_parsed;
    uint64_t bodies_checked;
    uint64_t values_evaluated;
    uint64_t cte_steps;
    Span(QueryStats) by_query;
    Span(ValueStats) costliest_values; // of those that were evaluated, if the request is timed
} CompilerStats;

typedef struct {
    SourcePath path;
    bool is_directory;
} ProgramSource;

// Valid until the database's next request, and while `arena` lives. Text and program are empty after an error.
typedef struct {
    bool cancelled;
    bool broken;             // an invariant failed, which a diagnostic reports; destroy the database
    Diagnostics diagnostics; // sorted
    Text text;
    CodeProgram program;
    ProgramAnalysis analysis;
    Span(Text) tests;             // their identities, in the order in which they run
    Array(ProgramSource) sources; // if they were asked for: each module's directory and files
    ValueExplanations explanations;
    LayoutDescription layout;
    CompilerStats stats;
} CompilerAnswer;

CompilerAnswer compiler_answer(Db *db, const CompilerRequest *request, Arena *arena);
// The place in the source of a position in one of the functions of the last answer's program.
Place compiler_place(Db *db, const CodeProgram *program, const CodeFunction *function, CodePosition position);
