// The input is a program's `main.sec`. It is formatted, checked, evaluated and analysed, as far as it is valid.
#include "mutator.h"
#include "target.h"

#include "daemon/job/path.h"
#include "daemon/workspace/disk.h"
#include "queries/plan/project/project.h"

#include <errno.h>
#include <fcntl.h>

#define MAIN TEXT("main.sec")

// Parsing and checking the library for each input would take most of the time, so a database serves many.
enum { INPUTS_FOR_DATABASE = 500 };

typedef struct {
    Db *db;
    size_t inputs_served;
    Text source;
} Subject;

static const char *library_path(Arena *arena, SourcePath path) {
    target_require_below_root(arena, path.path);
    return path_join(arena, LIBRARY_ROOT, path.path.size ? text_copy(arena, path.path).bytes : ".");
}

static int read_file(void *context, SourcePath path, Arena *arena, Text *contents) {
    if (path.in_library) return disk_read_file(AT_FDCWD, library_path(arena, path), arena, contents);
    if (!text_equal(path.path, MAIN)) return ENOENT;
    *contents = text_copy(arena, ((Subject *)context)->source);
    return 0;
}

static int list_directory(void *context, SourcePath path, Arena *arena, SourceEntries *entries) {
    (void)context;
    if (path.in_library) return disk_list_directory(AT_FDCWD, library_path(arena, path), arena, entries, &(bool){0});
    if (path.path.size) return ENOENT;
    ARRAY_PUSH(arena, entries, (SourceEntry){.name = MAIN});
    return 0;
}

// The rest of the line on which `marker` first stands; its bytes are NULL if it stands nowhere.
static Text text_after(Text source, const char *marker) {
    const char *found = memmem(source.bytes, source.size, marker, strlen(marker));
    if (!found) return (Text){0};
    found += strlen(marker);
    return target_take_until(&(Text){found, source.size - (size_t)(found - source.bytes)}, '\n');
}

// Both forms are printed, as that is where places are first used.
static void judge(Arena *arena, const Diagnostics *diagnostics) {
    TextBuffer human = {.arena = arena};
    diagnostics_print_human(&human, diagnostics, (DiagnosticStyle){0});
    diagnostics_print_json(&(TextBuffer){.arena = arena}, diagnostics, (DiagnosticStyle){0});
    FOR_EACH (diagnostic, *diagnostics) {
        if (diagnostic->code == DIAG_INVARIANT_FAILURE) INVARIANT_FAIL(diagnostic->message.bytes);
        INVARIANT(diagnostic->place.start <= diagnostic->place.end);
        INVARIANT(diagnostic->place.end <= diagnostic->place.source.size);
    }
}

static void format_twice(Arena *arena, Text source) {
    Formatted once = format_source(arena, MAIN, source, FORMAT_STYLE_DEFAULT);
    judge(arena, &once.diagnostics);
    if (once.diagnostics.count) return;
    INVARIANT(text_equal(format_source(arena, MAIN, once.text, FORMAT_STYLE_DEFAULT).text, once.text));
}

// The directives of a case's header choose the plan.
static CompilerRequest plan_for(Subject *subject, Arena *arena) {
    Text target = text_after(subject->source, "--target ");
    PlanChoice choice = {
        .inputs = {&(PlanInput){.has_path = true, .is_file = true, .path = MAIN}, 1},
        .scope = SCOPE_ONE,
        .platform = target.size ? platform_named(target_take_until(&target, ' ')) : NULL,
        .unchecked = {true, text_after(subject->source, "--safety unchecked").bytes != NULL},
        .budgets = {[BUDGET_STEPS] = {true, 20000},
                    [BUDGET_DEPTH] = {true, 100},
                    [BUDGET_MEMORY] = {true, 1 << 20},
                    [BUDGET_VALUE_SIZE] = {true, 1 << 16}},
    };
    ProjectPlans plans = project_plans(subject->db, &choice, arena);
    INVARIANT(plans.plans.count == 1);
    return plans.plans.items->request;
}

// False if the program has errors.
static bool ask(Subject *subject, Arena *arena, CompilerRequest request, Goal goal) {
    request.goal = goal;
    CompilerAnswer answer = compiler_answer(subject->db, &request, arena);
    judge(arena, &answer.diagnostics);
    return !diagnostics_exit_status(&answer.diagnostics);
}

static void compile(Subject *subject, Arena *arena) {
    CompilerRequest request = plan_for(subject, arena);
    if (!ask(subject, arena, request, GOAL_EMIT_IR)) return;
    ask(subject, arena, request, GOAL_PROGRAM);
    request.optimizes = true;
    ask(subject, arena, request, GOAL_PROGRAM);
    // Evaluating `main` takes the evaluator through a program that has no static.
    Text directive = text_after(subject->source, "// eval: ");
    const char *arrow = directive.size ? memmem(directive.bytes, directive.size, " => ", strlen(" => ")) : NULL;
    request.expression = arrow ? (Text){directive.bytes, (size_t)(arrow - directive.bytes)} : TEXT("main()");
    ask(subject, arena, request, GOAL_EVALUATE);
}

Text target_mutate(Mutator *mutator, Text input, Text donor, size_t largest) {
    return mutator_change_program(mutator, input, donor, largest);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Subject subject;
    if (subject.inputs_served++ % INPUTS_FOR_DATABASE == 0) {
        if (subject.db) compiler_destroy(subject.db);
        subject.db = compiler_create((SourceHost){&subject, read_file, list_directory});
    }
    subject.source = (Text){(const char *)data, size};
    compiler_invalidate(subject.db, (SourcePath){.path = MAIN});
    Arena arena = {0};
    format_twice(&arena, subject.source);
    compile(&subject, &arena);
    arena_free(&arena);
    return 0;
}
