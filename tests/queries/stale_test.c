// Histories after which other tools give stale answers, and input that cannot be compiled at all.
#include "fixture.h"

static int status_as_cold(Fixture *project) {
    Result result = check(project);
    assert_equals_cold(project, result);
    return result.status;
}

Test(stale, an_error_comes_goes_and_comes_back) {
    Fixture *project = open_fixture("fn Area() int { return 6 }");
    for (int round = 0; round < 2; round++) {
        replace_text(project, "return 6", "return true");
        cr_assert_eq(status_as_cold(project), 3);
        replace_text(project, "return true", "return 6");
        cr_assert_eq(status_as_cold(project), 0);
    }
    close_fixture(project);
}

Test(stale, a_new_signature_breaks_an_untouched_body) {
    Fixture *project = open_fixture("fn Same(x: int) int { return x }", "fn main() int { return 0 }");
    assert_clean(build(project));
    replace_text(project, "x: int) int", "x: int) bool");
    cr_assert_eq(build(project).status, 3);
    close_fixture(project);
}

Test(stale, removed_code_takes_only_its_own_message) {
    Fixture *project = open_fixture("let Zero := 0", "let First := 1 / Zero", "let Second := 2 / Zero");
    assert_errors(check(project), "cte.execution-failed@3 cte.execution-failed@4");
    replace_text(project, "let First := 1 / Zero\n", "");
    assert_errors(check(project), "cte.execution-failed@3");
    close_fixture(project);
}

Test(stale, a_file_and_its_directory_may_be_checked_in_either_order) {
    for (int order = 0; order < 2; order++) {
        Fixture *project = open_fixture("fn main() int { return Helper() }");
        write_file(project, "helper.sec", "module main\nfn Helper() int { return 1 }\n");
        for (int step = order; step < order + 3; step++) {
            project->request.entry_is_directory = step % 2;
            project->request.entry = step % 2 ? TEXT("") : TEXT("main.sec");
            cr_assert_eq(status_as_cold(project), step % 2 ? 0 : 3);
        }
        close_fixture(project);
    }
}

Test(stale, a_deleted_or_renamed_file_leaves_no_ghost) {
    static const char *const SHAPES = "module shapes\nfn Side() int { return 3 }\n";
    Fixture *project = open_fixture("import \"shapes\"", "fn main() int { return shapes.Side() }");
    write_file(project, "shapes/old.sec", SHAPES);
    Fingerprint original = build(project).program;
    remove_file(project, "shapes/old.sec");
    cr_assert_eq(status_as_cold(project), 3);
    write_file(project, "shapes/new.sec", SHAPES);
    assert_equals_cold(project, build(project));
    remove_file(project, "shapes/new.sec");
    write_file(project, "shapes/old.sec", SHAPES);
    cr_assert(fingerprint_equal(build(project).program, original));
    close_fixture(project);
}

Test(stale, what_was_missing_is_used_once_it_exists) {
    Fixture *project = open_fixture("import \"shapes\"", "let Total := shapes.Side() + shapes.Corners()");
    cr_assert_eq(check(project).status, 3);
    write_file(project, "shapes/side.sec", "module shapes\nfn Side() int { return 3 }\n");
    cr_assert_eq(status_as_cold(project), 3);
    write_file(project, "shapes/corners.sec", "module shapes\nfn Corners() int { return 4 }\n");
    assert_value(project, "Total", "7");
    close_fixture(project);
}

Test(stale, fingerprints_do_not_depend_on_what_was_asked_first) {
    Fixture *project = open_fixture("let Names := [\"a\", \"b\"]", "fn Pick(i: int) uint { return Names[i].Len }",
                                    "fn main() int { if Pick(1) == 1 { return 0 }\nreturn 1 }");
    assert_value(project, "Pick(0)", "1");
    Result result = build(project);
    assert_clean(result);
    assert_equals_cold(project, result);
    close_fixture(project);
}

Test(input, a_syntax_error_is_answered_alone) {
    Fixture *project = open_fixture("let Zero := 0", "let Broken := 1 / Zero", "fn Open() int { return ) }");
    Result result = check(project);
    cr_assert_eq(result.status, 2);
    cr_assert_eq(result.answer.diagnostics.count, 1);
    cr_assert_eq(result.answer.stats.values_evaluated, 0);
    replace_text(project, "return )", "return 1");
    assert_errors(check(project), "cte.execution-failed@3");
    close_fixture(project);
}

Test(input, an_expression_has_a_place_of_its_own) {
    Fixture *project = open_fixture("let Zero := 0");
    Result result = evaluate(project, "1 +");
    cr_assert_eq(result.status, 2);
    assert_mentions(result, "<expression>:1");
    assert_errors(evaluate(project, "1 / Zero"), "cte.execution-failed@1");
    close_fixture(project);
}

Test(input, what_cannot_be_read_is_named_with_its_cause) {
    Fixture *project = open_fixture("");
    remove_file(project, "main.sec");
    assert_errors(check(project), "input.no-source");
    project->request.entry = TEXT("absent.sec");
    project->request.entry_is_directory = false;
    Result result = check(project);
    cr_assert_eq(result.status, 1);
    assert_mentions(result, "cannot read `absent.sec`: No such file");
    close_fixture(project);
}

Test(input, a_missing_library_is_a_tool_error) {
    Fixture *project = open_fixture("");
    project->hides_library = true;
    assert_errors(check(project), "input.no-standard-library");
    close_fixture(project);
}

Test(input, a_fault_in_the_library_shows_only_when_it_is_reached) {
    Fixture *project = open_fixture("import \"faulty\"", "let Fine := faulty.Good()");
    write_library_file(project, "faulty/faulty.sec",
                       "module faulty\nfn Good() int { return 1 }\nfn Bad() int { return true }\n");
    assert_clean(check(project));
    replace_text(project, "faulty.Good", "faulty.Bad");
    Result result = check(project);
    cr_assert_eq(result.status, 3);
    assert_mentions(result, "faulty/faulty.sec:3");
    close_fixture(project);
}
