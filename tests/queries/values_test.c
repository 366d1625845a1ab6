// Failed evaluations, budgets, and how values are shown.
#include "fixture.h"

Test(budget, endless_recursion_and_a_huge_array_are_diagnostics) {
    Fixture *project =
        open_fixture("fn Down(n: int) int { return Down(n + 1) }", "let Bottom := Down(0)",
                     "fn Huge() byte { let cells: byte[1 << 40] := fill(1)\nreturn cells[9] }", "let Cell := Huge()");
    Result result = check(project);
    assert_errors(result, "cte.resource-limit@3 cte.resource-limit@6");
    assert_mentions(result, "CallDepth");
    assert_mentions(result, "more calls");
    close_fixture(project);
}

Test(budget, a_limit_names_its_flag_and_can_be_raised_and_lowered) {
    Fixture *project = open_fixture("fn Sum() int { let mut sum := 0\nfor i in 0..<5000 { sum += i }\nreturn sum }",
                                    "let Total := Sum()");
    for (int round = 0; round < 2; round++) {
        project->request.budgets[BUDGET_STEPS] = 1000;
        Result result = check(project);
        assert_errors(result, "cte.resource-limit@5");
        assert_mentions(result, "ExecutionSteps");
        assert_mentions(result, "`Total`");
        assert_mentions(result, "--cte-steps");
        assert_equals_cold(project, result);
        project->request.budgets[BUDGET_STEPS] = 1000000;
        assert_value(project, "Total", "12497500");
    }
    close_fixture(project);
}

Test(failure, it_shows_the_calls_with_their_arguments) {
    Fixture *project =
        open_fixture("enum Mode { Slow, Fast }", "fn Share(total: int, heads: int) int { return total / heads }",
                     "fn Plan(mode: Mode, strict: bool) int { return Share(-10, 0) }",
                     "let Portion := Plan(Mode.Fast, true)", "let Doubled := Portion * 2");
    Result result = check(project);
    assert_errors(result, "cte.execution-failed@5");
    assert_mentions(result, "required by the initializer of `Portion`");
    assert_mentions(result, "-> Plan(mode: Mode.Fast, strict: true)");
    assert_mentions(result, "-> Share(total: -10, heads: 0)");
    assert_mentions(result, "main.sec:3:");
    close_fixture(project);
}

Test(failure, a_path_through_the_library_leads_back_to_the_user) {
    Fixture *project = open_fixture("import \"fmt\"", "fn Greet() int {", "discard fmt.Println(\"hello\")",
                                    "return 1 }", "let Greeted := Greet()");
    Result result = check(project);
    assert_errors(result, "cte.not-evaluable@6");
    assert_mentions(result, "this calls the library");
    assert_mentions(result, "main.sec:4:");
    close_fixture(project);
}

Test(failure, each_instance_has_statics_of_its_own) {
    Fixture *project = open_fixture("type Shelf[T] struct { Item: T }",
                                    "impl Shelf[T] { static let Slots: uint := 8 / (T.SizeOf - 1) }",
                                    "fn Stock[T](item: T) void { let shelf := Shelf[T] { Item: item } }",
                                    "fn main() int { Stock[int32](1)\nStock[bool](true)\nreturn 0 }");
    Result result = check(project);
    assert_errors(result, "cte.execution-failed@3");
    assert_mentions(result, "`Shelf[bool]` is instantiated by `Stock`");
    assert_mentions(result, "`Stock[bool]` is instantiated by `main`");
    close_fixture(project);
}

Test(failure, an_extent_and_an_expression_require_instances_too) {
    Fixture *project = open_fixture("fn Unused[T]() uint { return byte[8 / (T.SizeOf - 1)].SizeOf }",
                                    "fn Size[T](wanted: bool) uint { if wanted { return Unused[T]() }\nreturn 1 }",
                                    "type Row struct { Cells: byte[Size[int32](false)] }");
    assert_value(project, "Row.SizeOf", "1");
    assert_errors(evaluate(project, "Size[bool](false)"), "cte.execution-failed@2");
    replace_text(project, "int32", "bool");
    Result result = check(project);
    assert_errors(result, "cte.execution-failed@2");
    assert_mentions(result, "`Size[bool]` is instantiated by `Row`");
    close_fixture(project);
}

Test(failure, instances_that_double_without_end_are_refused) {
    Fixture *project = open_fixture("type Pair[A, B] struct { Left: A, Right: B }",
                                    "fn Grow[T]() void { Grow[RawPtr[Pair[T, T]]]()\nGrow[RawPtr[T]]() }",
                                    "fn Start() void { Grow[int]() }");
    Result result = check(project);
    assert_mentions(result, "grow without end");
    cr_assert_eq(result.status, 3);
    cr_assert_lt(times_run(result, QUERY_subject_checks), 1000);
    close_fixture(project);
}

Test(show, values_are_spelled_as_source) {
    Fixture *project = open_fixture(
        "enum Color { Red, Green }", "type Point struct { X: int, Y: int }",
        "type Shape union { Empty, Dot(Point), Box { Side: int } }",
        "fn Ages() map[string, int] { let mut ages: map[string, int]",
        "for name in [\"a\", \"b\", \"c\"] { try ages[name] = 1 { Err(_) => { unreachable } } }",
        "discard ages.Remove(\"b\")", "return <-ages }", "fn Digits() list[int] { let mut digits: list[int]",
        "discard digits.Append(7)", "return <-digits }");
    static const char *const SAME_TEXT[] = {"-5",
                                            "true",
                                            "'é'",
                                            "'\\''",
                                            "\"a\\n\\u{1B}\\\"é\"",
                                            "[1, 2]",
                                            "Point { X: 1, Y: 2 }",
                                            "Color.Green",
                                            "Some(3)",
                                            "Shape.Empty",
                                            "Shape.Dot(Point { X: 1, Y: 2 })",
                                            "Shape.Box { Side: 4 }",
                                            "2.50",
                                            "[\"a\", \"\", \"a\"]"};
    for (size_t i = 0; i < COUNT_OF(SAME_TEXT); i++) assert_value(project, SAME_TEXT[i], SAME_TEXT[i]);
    assert_value(project, "float64(1) / float64(4)", "0.25");
    assert_value(project, "Ages()", "[\"a\": 1, \"c\": 1]");
    assert_value(project, "Digits()", "[7]");
    close_fixture(project);
}
