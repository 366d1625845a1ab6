// What a request runs again after an edit, and what it leaves alone.
#include "fixture.h"

static Fixture *open_area(void) {
    return open_fixture("fn Area() int { return 6 }", "fn main() int { return Area() }");
}

Test(reuse, a_repeated_request_executes_no_query) {
    Fixture *project =
        open_fixture("let Side := Half(8)", "fn Half[T](x: T) T { return x }", "fn main() int { return Side }");
    Result (*const requests[])(Fixture *) = {check, build, emit_ir};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        Result first = requests[i](project);
        assert_clean(first);
        cr_assert_gt(first.answer.stats.queries_executed, 0);
        cr_assert_eq(requests[i](project).answer.stats.queries_executed, 0);
    }
    assert_value(project, "Side + 1", "9");
    cr_assert_eq(evaluate(project, "Side + 1").answer.stats.queries_executed, 0);
    close_fixture(project);
}

Test(reuse, a_repeated_failure_executes_no_query) {
    Fixture *project =
        open_fixture("let A: int := Next()", "fn Next() int { return A + 1 }", "let B := 1 / Zero", "let Zero := 0");
    Result first = check(project);
    assert_errors(first, "cte.dependency-cycle@2 cte.execution-failed@4");
    Result second = check(project);
    cr_assert_str_eq(second.diagnostics, first.diagnostics);
    cr_assert_eq(second.answer.stats.queries_executed, 0);
    close_fixture(project);
}

Test(reuse, editing_a_body_does_not_recheck_its_callers) {
    Fixture *project = open_area();
    cr_assert_str_eq(check(project).bodies, "Area main");
    replace_text(project, "return 6", "return 7");
    Result result = check(project);
    cr_assert_str_eq(result.bodies, "Area");
    cr_assert_eq(result.answer.stats.bodies_checked, 1);
    cr_assert_eq(result.answer.stats.files_parsed, 1);
    cr_assert_eq(times_run(result, QUERY_program_findings), 0);
    close_fixture(project);
}

Test(reuse, editing_a_body_makes_one_function_and_leaves_the_live_set) {
    Fixture *project = open_area();
    Result before = build(project);
    replace_text(project, "return 6", "return 7");
    Result after = build(project);
    cr_assert_not(fingerprint_equal(before.program, after.program));
    cr_assert_eq(times_run(after, QUERY_residual_function), 1);
    cr_assert_eq(times_run(after, QUERY_code_file), 1);
    cr_assert_eq(times_run(after, QUERY_live_set), 0);
    close_fixture(project);
}

Test(reuse, an_inserted_line_checks_nothing_and_moves_later_messages) {
    Fixture *project = open_fixture("let Zero := 0", "let Broken := 1 / Zero");
    assert_errors(check(project), "cte.execution-failed@3");
    replace_text(project, "let Zero", "// a comment\n\nlet Zero");
    Result result = check(project);
    assert_errors(result, "cte.execution-failed@5");
    cr_assert_eq(result.answer.stats.bodies_checked, 0);
    cr_assert_eq(result.answer.stats.values_evaluated, 0);
    close_fixture(project);
}

Test(reuse, an_inserted_line_changes_no_code) {
    Fixture *project = open_area();
    Fingerprint code = function_named(build(project), "main.main")->fingerprint;
    replace_text(project, "fn Area", "// a comment\nfn Area");
    Result result = build(project);
    cr_assert(fingerprint_equal(function_named(result, "main.main")->fingerprint, code));
    cr_assert_eq(times_run(result, QUERY_residual_function), 0);
    cr_assert_eq(times_run(result, QUERY_code_file), 1);
    assert_equals_cold(project, result);
    close_fixture(project);
}

Test(reuse, a_static_with_the_same_value_reruns_none_of_its_readers) {
    Fixture *project =
        open_fixture("let Side: uint := 2 + 2", "let Area := Side * Side", "type Row struct { Cells: byte[Side] }",
                     "fn main() int { if Area == Row.SizeOf { return 1 }\nreturn 0 }");
    assert_clean(build(project));
    replace_text(project, "2 + 2", "1 + 3");
    Result result = build(project);
    cr_assert_str_eq(result.values, "Side");
    cr_assert_str_eq(result.bodies, "Side");
    cr_assert_eq(times_run(result, QUERY_residual_function), 0);
    replace_text(project, "1 + 3", "5");
    cr_assert_str_eq(check(project).values, "Area Row Side");
    close_fixture(project);
}

Test(reuse, equal_strings_are_equal_however_they_were_made) {
    Fixture *project = open_fixture("fn Join(a: string, b: string) string { return a + b }",
                                    "let Word: string := \"ab\"", "let Size := Word.Len");
    assert_clean(check(project));
    replace_text(project, "\"ab\"", "Join(\"a\", \"b\")");
    cr_assert_str_eq(check(project).values, "Word");
    close_fixture(project);
}

Test(reuse, a_private_body_reruns_only_the_values_that_ran_it) {
    Fixture *project = open_fixture("import \"shapes\"", "let Side := shapes.Side()", "let Other := shapes.Corners()");
    write_file(project, "shapes/shapes.sec",
               "module shapes\nfn _Unit() int { return 3 }\nfn Side() int { return _Unit() }\nfn Corners() int { "
               "return 4 }\n");
    assert_clean(check(project));
    replace_text(project, "return 3", "return 5");
    Result result = check(project);
    cr_assert_str_eq(result.bodies, "_Unit");
    cr_assert_str_eq(result.values, "Side");
    assert_value(project, "Side", "5");
    close_fixture(project);
}

Test(reuse, plans_live_side_by_side) {
    Fixture *project = open_fixture("let Word := uint.SizeOf", "let Top := uint.Max");
    const Platform *host = project->request.platform;
    assert_value(project, "Word", "8");
    project->request.platform = platform_named(TEXT("linux-armv7"));
    assert_value(project, "Top", "4294967295");
    Result narrow = evaluate(project, "Word");
    cr_assert_str_eq(narrow.text, "4");
    cr_assert_eq(narrow.answer.stats.files_parsed, 0);
    project->request.platform = host;
    Result again = evaluate(project, "Word");
    cr_assert_str_eq(again.text, "8");
    cr_assert_eq(again.answer.stats.queries_executed, 0);
    close_fixture(project);
}

Test(reuse, a_cancelled_request_stores_nothing_wrong) {
    Fixture *project = open_area();
    atomic_bool cancelled = true;
    project->request.cancelled = &cancelled;
    cr_assert(build(project).answer.cancelled);
    cancelled = false;
    assert_equals_cold(project, build(project));
    close_fixture(project);
}
