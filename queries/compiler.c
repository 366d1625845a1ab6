// Databases and requests. A request reads queries and turns their results into an answer; it stores nothing itself.
#include "queries/compiler.h"

#include "core/diagnostics/place.h"
#include "queries/analysis/analysis.h"
#include "queries/foreign/foreign.h"
#include "queries/history/history.h"
#include "queries/layout/describe.h"
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/report/printing.h"
#include "queries/testing/testing.h"
#include "queries/values/explain.h"

#include <stdlib.h>

// Below this, starting afresh saves too little to pay for the cold request that follows.
#define LEAST_GARBAGE ((size_t)64 << 20)

Db *compiler_create(SourceHost host) {
    Db *db = heap_zeroed(1, sizeof *db);
    db->host = host;
    db->engine = db_create_engine(db);
    engine_name_keys(db->engine, history_name_subject);
    db->bytecode = cte_cache_create();
    for (CoreType core = CORE_NONE + 1; core < CORE_COUNT; core++) {
        db->core_names[core] = db_symbol(db, text_of(core_declared_name(core)));
    }
    return db;
}

void compiler_destroy(Db *db) {
    engine_destroy(db->engine);
    cte_cache_destroy(db->bytecode);
    ledger_free(&db->ledger);
    interner_free(&db->interner);
    free(db);
}

void compiler_invalidate(Db *db, SourcePath path) {
    FileId file = file_id(db, path.in_library ? ORIGIN_LIBRARY : ORIGIN_WORKSPACE, path.path);
    db_invalidate(db, file_text_ref(db, file));
    db_invalidate(db, directory_listing_ref(db, file));
    db->edited = true;
}

size_t compiler_bytes_held(const Db *db) {
    return engine_bytes_held(db->engine) + db->interner.bytes_held + cte_cache_bytes_held(db->bytecode);
}

bool compiler_is_mostly_garbage(const Db *db) {
    return db->edited_bytes > LEAST_GARBAGE && db->edited_bytes > compiler_bytes_held(db) / 2;
}

typedef struct {
    Printing printing;
    const CompilerRequest *request;
    CompilerAnswer *answer;
} Answering;

static bool has_errors(const Printing *printing) {
    return diagnostics_count(printing->diagnostics, SEVERITY_ERROR) > 0;
}

static bool has_library(Printing *printing) {
    if (module_files(printing->db, module_core(printing->db))->count) return true;
    diagnostics_add_unplaced(printing->arena, printing->diagnostics, DIAG_NO_LIBRARY,
                             "the standard library is missing: its module `core` has no source");
    diagnostics_add_help(printing->arena, printing->diagnostics, "install the compiler again, with its `stdlib`");
    return false;
}

static bool has_entry(Printing *printing) {
    Db *db = printing->db;
    const Plan *plan = plan_current(db);
    int cause =
        plan->entry_is_directory ? directory_listing(db, plan->entry)->error : file_text(db, plan->entry)->error;
    Symbol path = file_of(db, plan->entry)->path;
    const char *name = path.hash ? db_spelling(db, path) : ".";
    if (cause) {
        diagnostics_add_unplaced(printing->arena, printing->diagnostics, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s",
                                 name, strerror(cause));
    } else if (!module_files(db, module_entry(db))->count && !plan->testing) {
        diagnostics_add_unplaced(printing->arena, printing->diagnostics, DIAG_NO_SOURCE,
                                 "the directory `%s` has no `.sec` file to compile", name);
        diagnostics_add_help(printing->arena, printing->diagnostics,
                             "name a source file, or the directory that holds the entry module");
    }
    return !has_errors(printing);
}

static FileId expression_file(Db *db) {
    return file_id(db, db->request->goal == GOAL_LAYOUT ? ORIGIN_TYPE : ORIGIN_EXPRESSION, db->request->expression);
}

static bool sources_are_sound(Printing *printing) {
    Db *db = printing->db;
    if (!has_entry(printing) || !has_library(printing)) return false;
    const ModuleList *modules = program_modules(db, module_entry(db));
    FOR_EACH (module, *modules) print_source_errors(printing, *module);
    if (db->request->goal == GOAL_EVALUATE || db->request->goal == GOAL_LAYOUT)
        print_file_errors(printing, expression_file(db));
    return !has_errors(printing);
}

// Only what a program reaches of the library is checked, and a fault there may lie in what that depends on.
static void print_library_errors(Printing *printing, FileId directory) {
    Db *db = printing->db;
    ModuleId module = {directory.hash};
    if (!print_source_errors(printing, module)) {
        Gathering gathering = {.db = db};
        gather_findings(&gathering, module_findings(db, module));
        print_findings(printing, &gathering);
    }
    const Listing *listing = directory_listing(db, directory);
    FOR_EACH (entry, listing->entries) {
        if (!entry->is_directory) continue;
        print_library_errors(printing, file_in_directory(db, directory, db_text(db, entry->name)));
    }
}

// Prints what was gathered, and says whether all is well. A failure never passes without an error.
static bool conclude(Printing *printing, const Gathering *gathering) {
    print_findings(printing, gathering);
    bool something_failed = false;
    FOR_EACH (finding, gathering->found) something_failed |= finding->kind != FINDING_REPORT;
    if (something_failed && !has_errors(printing)) {
        print_library_errors(printing, file_id(printing->db, ORIGIN_LIBRARY, TEXT("")));
        if (!has_errors(printing)) INVARIANT_FAIL("a part of the program failed, and nothing says why");
    }
    return !has_errors(printing);
}

static bool check_query(Printing *printing, QueryRef query) {
    Gathering gathering = {.db = printing->db};
    gather_query(&gathering, query);
    return conclude(printing, &gathering);
}

static bool check_findings(Printing *printing, const Findings *findings) {
    Gathering gathering = {.db = printing->db};
    gather_findings(&gathering, findings);
    return conclude(printing, &gathering);
}

// What the command line gave, once it has been checked and evaluated; none after an error.
static InstanceId given_value(Printing *printing) {
    Db *db = printing->db;
    const ItemList *items = file_items(db, expression_file(db));
    INVARIANT(items->count == 1);
    Gathering gathering = {.db = db};
    gather_instance(&gathering, (Subject){SUBJECT_ITEM, items->items[0].hash});
    if (!conclude(printing, &gathering)) return (InstanceId){0};
    InstanceId value = instance_of_item(db, items->items[0], NO_TYPES);
    return check_query(printing, value_text_ref(db, value)) ? value : (InstanceId){0};
}

static void evaluate(Answering *answering) {
    Db *db = answering->printing.db;
    InstanceId value = given_value(&answering->printing);
    if (value.hash) answering->answer->text = db_text(db, *value_text(db, value));
}

static void describe_layout(Answering *answering) {
    Db *db = answering->printing.db;
    InstanceId size = given_value(&answering->printing);
    if (!size.hash) return;
    const Expr *root = checked_body(db, size)->nodes.items;
    INVARIANT(root->kind == EXPR_SIZE_OF);
    answering->answer->layout = layout_describe(db, root->operand, answering->printing.arena);
}

static bool folds(const CompilerRequest *request) {
    return !request->never_folds && (request->optimizes || request->goal == GOAL_ANALYSE);
}

static void emit_ir(Answering *answering) {
    Db *db = answering->printing.db;
    LiveKey key = {module_entry(db), folds(answering->request)};
    if (!check_query(&answering->printing, program_ir_text_ref(db, key))) return;
    answering->answer->text = db_text(db, *program_ir_text(db, key));
}

static bool live_code_is_valid(Printing *printing) {
    Db *db = printing->db;
    bool needs_main = !plan_current(db)->testing && plan_current(db)->kind != TARGET_LIBRARY;
    if (needs_main && !check_query(printing, entry_point_ref(db, module_entry(db)))) return false;
    Gathering gathering = {.db = db};
    gather_query(&gathering, live_set_ref(db, (LiveKey){.entry = module_entry(db)}));
    gather_query(&gathering, live_rules_ref(db, module_entry(db)));
    return conclude(printing, &gathering);
}

// A module without an entry point has nothing that is live.
static bool obeys_allocation_policy(Printing *printing) {
    Db *db = printing->db;
    ModuleId entry = module_entry(db);
    if (*plan_allocation(db, 0) == ALLOCATION_HOSTED) return true;
    if (plan_current(db)->kind != TARGET_LIBRARY && !entry_point(db, entry)->hash) return true;
    return check_query(printing, live_set_ref(db, (LiveKey){.entry = entry})) &&
           check_query(printing, allocation_is_permitted_ref(db, entry));
}

static void build_program(Answering *answering) {
    Printing *printing = &answering->printing;
    Optimization optimization = {folds(answering->request), answering->request->optimizes};
    Db *db = printing->db;
    if (!live_code_is_valid(printing)) return;
    if (platform_is_bare(db->platform) && !check_query(printing, live_needs_no_system_ref(db, module_entry(db))))
        return;
    if (plan_current(db)->kind == TARGET_LIBRARY) {
        if (!check_query(printing, library_header_ref(db, module_entry(db)))) return;
        answering->answer->text = db_text(db, *library_header(db, module_entry(db)));
    }
    answering->answer->program = analysis_program(db, printing->arena, optimization);
}

static void analyse(Answering *answering) {
    Printing *printing = &answering->printing;
    if (live_code_is_valid(printing))
        answering->answer->analysis = analysis_summary(printing->db, printing->arena, folds(answering->request));
}

static void list_tests(Answering *answering) {
    Printing *printing = &answering->printing;
    const ItemList *tests = program_tests(printing->db, module_entry(printing->db));
    Text *identities = ARENA_NEW(printing->arena, Text, tests->count);
    for (size_t i = 0; i < tests->count; i++) {
        identities[i] = text_copy(printing->arena, text_of(testing_identity(printing->db, tests->items[i])));
    }
    answering->answer->tests.items = identities;
    answering->answer->tests.count = tests->count;
}

static void list_source(Answering *answering, FileId file, bool is_directory) {
    Db *db = answering->printing.db;
    Arena *arena = answering->printing.arena;
    Symbol path = file_of(db, file)->path;
    SourcePath source = {path.hash ? text_copy(arena, db_text(db, path)) : TEXT(""),
                         file_of(db, file)->origin == ORIGIN_LIBRARY};
    ARRAY_PUSH(arena, &answering->answer->sources, (ProgramSource){source, is_directory});
}

static void list_sources(Answering *answering) {
    Db *db = answering->printing.db;
    const Plan *plan = plan_current(db);
    FOR_EACH (module, *program_modules(db, module_entry(db))) {
        FileId location = module_location(*module);
        if (plan->entry_is_directory || location.hash != plan->entry.hash) list_source(answering, location, true);
        FOR_EACH (file, *module_files(db, *module)) list_source(answering, *file, false);
    }
}

static void reach_goal(Answering *answering) {
    Printing *printing = &answering->printing;
    Db *db = printing->db;
    if (!sources_are_sound(printing)) return;
    if (answering->request->lists_sources) list_sources(answering);
    bool is_valid = check_findings(printing, program_findings(db, module_entry(db)));
    if (!is_valid && answering->request->goal != GOAL_EXPLAIN) return;
    if (is_valid && !obeys_allocation_policy(printing)) return;
    switch (answering->request->goal) {
    case GOAL_CHECK:
        if (live_rules_apply(db)) check_query(printing, live_rules_ref(db, module_entry(db)));
        break;
    case GOAL_ANALYSE: analyse(answering); break;
    case GOAL_LAYOUT: describe_layout(answering); break;
    case GOAL_EVALUATE: evaluate(answering); break;
    case GOAL_EXPLAIN: answering->answer->explanations = explain_named(printing, answering->request->expression); break;
    case GOAL_EMIT_IR: emit_ir(answering); break;
    case GOAL_PROGRAM: build_program(answering); break;
    case GOAL_LIST_TESTS: list_tests(answering); break;
    case GOAL_TESTS:
        list_tests(answering);
        build_program(answering);
        break;
    }
}

static void name_costliest_values(Answering *answering) {
    Db *db = answering->printing.db;
    Arena *arena = answering->printing.arena;
    ValueStats *values = ARENA_NEW(arena, ValueStats, COUNT_OF(db->costliest));
    size_t count = 0;
    for (; count < COUNT_OF(db->costliest) && db->costliest[count].steps; count++) {
        StepCount cost = db->costliest[count];
        values[count] = (ValueStats){text_copy(arena, text_of(value_name(db, cost.value))), cost.steps};
    }
    answering->answer->stats.costliest_values.items = values;
    answering->answer->stats.costliest_values.count = count;
}

static void answer_request(void *argument) {
    Answering *answering = argument;
    reach_goal(answering);
    if (answering->request->timed) name_costliest_values(answering);
}

static CompilerStats count_work(const Db *db, const CompilerAnswer *answer, Arena *arena) {
    CompilerStats stats = {
        .costliest_values = answer->stats.costliest_values,
        .files_parsed = engine_counts(db->engine, QUERY_file_syntax).executed,
        .bodies_checked = engine_counts(db->engine, QUERY_checked_body).executed,
        .values_evaluated = engine_counts(db->engine, QUERY_static_value).executed - db->values_restored,
        .cte_steps = db->cte_steps,
    };
    QueryStats *by_query = ARENA_NEW(arena, QueryStats, QUERY_COUNT);
    for (QueryId query = 0; query < QUERY_COUNT; query++) {
        if (db_query_is_input(query)) continue;
        QueryCounts counts = engine_counts(db->engine, query);
        stats.queries_executed += counts.executed;
        stats.queries_reused += counts.reused;
        by_query[stats.by_query.count++] =
            (QueryStats){db_query_name(query), counts.executed, counts.reused, counts.nanoseconds};
    }
    stats.by_query.items = by_query;
    return stats;
}

void compiler_run(Db *db, uint64_t domain, void (*request)(void *), void *argument, Arena *arena,
                  CompilerAnswer *answer) {
    db->cte_steps = 0;
    db->values_restored = 0;
    memset(db->costliest, 0, sizeof db->costliest);
    switch (engine_run(db->engine, domain, db->request->cancelled, request, argument)) {
    case ENGINE_FINISHED: diagnostics_sort(&answer->diagnostics); break;
    case ENGINE_CANCELLED: *answer = (CompilerAnswer){.cancelled = true}; break;
    case ENGINE_BROKEN:
        *answer = (CompilerAnswer){.broken = true};
        diagnostics_add_unplaced(arena, &answer->diagnostics, DIAG_INVARIANT_FAILURE, "internal error: %s",
                                 engine_breakage(db->engine));
        diagnostics_add_help(arena, &answer->diagnostics,
                             "this is a bug in the compiler; please report it with the program and the command");
        break;
    }
    ledger_add_run(db, domain);
    answer->stats = count_work(db, answer, arena);
}

void compiler_run_planned(Db *db, const CompilerRequest *request, void (*run)(void *), void *argument, Arena *arena,
                          CompilerAnswer *answer) {
    size_t held_before = compiler_bytes_held(db);
    db->request = request;
    plan_enter(db, request);
    engine_set_timing(db->engine, request->timed);
    compiler_run(db, db->plan.hash, run, argument, arena, answer);
    size_t held = compiler_bytes_held(db);
    if (db->edited && held > held_before) db->edited_bytes += held - held_before;
    db->edited = false;
    db->request = NULL;
}

CompilerAnswer compiler_answer(Db *db, const CompilerRequest *request, Arena *arena) {
    CompilerAnswer answer = {0};
    Answering answering = {{.db = db, .arena = arena, .diagnostics = &answer.diagnostics}, request, &answer};
    compiler_run_planned(db, request, answer_request, &answering, arena, &answer);
    return answer;
}

typedef struct {
    Db *db;
    FileId file;
    CodePosition position; // its line counts from the file's first, which is 0
    Place place;
} Locating;

static void locate(void *argument) {
    Locating *locating = argument;
    Place place = place_in_file(locating->db, locating->file, 0, 0);
    LineBounds line = place_line_bounds(&place, locating->position.line + 1);
    size_t start = line.start;
    for (SourcePosition found = {0}; start < line.end; start++) {
        found = place_position(&place, start, found);
        if (found.column == locating->position.column && !text_is_continuation(place.source.bytes[start])) break;
    }
    locating->place = place_in_file(locating->db, locating->file, (uint32_t)start, (uint32_t)line.end);
}

Place compiler_place(Db *db, const CodeProgram *program, const CodeFunction *function, CodePosition position) {
    Locating locating = {.db = db, .position = position};
    FOR_EACH (file, program->files) {
        FOR_EACH (placed, file->functions) {
            if (placed->function != function) continue;
            locating.file = file_id(db, file->in_library ? ORIGIN_LIBRARY : ORIGIN_WORKSPACE, file->path);
            locating.position.line += placed->first_line - 1;
        }
    }
    engine_run(db->engine, db->plan.hash, NULL, locate, &locating);
    return locating.place;
}
