// What reaches the back end.
#include "fixture.h"

static size_t count_checks(const CodeFunction *function) {
    size_t count = 0;
    FOR_EACH (instruction, function->ir.code) count += instruction->flags & IR_CHECKED;
    return count;
}

Test(analysis, only_what_run_time_reaches_is_live) {
    Fixture *project =
        open_fixture("fn Early() bool { return false }", "let Tracing := Early()", "fn Trace() int { return 1 }",
                     "fn Narrow() int { return 2 }", "fn Usual() int { return 3 }", "fn main() int {",
                     "if Tracing { return Trace() }", "if uint.SizeOf == 4 { return Narrow() }", "return Usual() }");
    Result result = build(project);
    assert_clean(result);
    cr_assert_not_null(function_named(result, "main.Usual"));
    cr_assert_null(function_named(result, "main.Early"));
    cr_assert_null(function_named(result, "main.Trace"));
    cr_assert_null(function_named(result, "main.Narrow"));
    cr_assert_null(data_named(result, "main.Tracing"));
    replace_text(project, "return false", "return true");
    result = build(project);
    cr_assert_not_null(function_named(result, "main.Trace"));
    cr_assert_null(function_named(result, "main.Usual"));
    close_fixture(project);
}

Test(analysis, unchecked_code_has_no_implicit_checks) {
    Fixture *project =
        open_fixture("fn Add(a: int, b: int) int { return a + b }", "fn main() int { return Add(1, 2) }");
    cr_assert_eq(count_checks(function_named(build(project), "main.Add")), 1);
    project->request.unchecked = true;
    cr_assert_eq(count_checks(function_named(build(project), "main.Add")), 0);
    close_fixture(project);
}

Test(analysis, only_a_program_needs_an_entry_point) {
    static const char *const MAINS[] = {"", "fn main() void {}", "fn main(n: int) int { return n }", "let main := 1"};
    for (size_t i = 0; i < COUNT_OF(MAINS); i++) {
        Fixture *project = open_fixture(MAINS[i]);
        assert_clean(check(project));
        assert_errors(build(project), i ? "program.invalid-entry-point@2" : "program.invalid-entry-point@1");
        close_fixture(project);
    }
}

// Gives the number of bodies in the directory's module, if it is one, and in those below it.
static size_t check_library(Fixture *project, Text directory) {
    SourceEntries entries = {0};
    project->db->host.list_directory(project, (SourcePath){directory, true}, &project->arena, &entries);
    size_t bodies = 0;
    bool is_module = false;
    FOR_EACH (entry, entries) {
        is_module |= text_ends_with(entry->name, TEXT(".sec"));
        if (!entry->is_directory) continue;
        const char *path = format(project, "%s%s%s", directory.bytes, directory.size ? "/" : "", entry->name.bytes);
        bodies += check_library(project, text_of(path));
    }
    if (!is_module) return bodies;
    project->request.entry = directory;
    Result result = check(project);
    cr_expect_str_empty(result.diagnostics, "%s", result.diagnostics);
    return bodies + result.answer.stats.bodies_checked;
}

Test(library, every_module_is_valid) {
    Fixture *project = open_fixture("");
    project->request.entry_in_library = true;
    cr_assert_gt(check_library(project, TEXT("")), 100);
    close_fixture(project);
}
