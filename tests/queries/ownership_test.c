// How far an edit reaches through what ownership infers from bodies.
#include "fixture.h"

static Fixture *open_pick(void) {
    return open_fixture("fn Pick(a: ref int, b: ref int) ref int { return a }",
                        "fn Relay(a: ref int, b: ref int) ref int { return Pick(a, b) }",
                        "fn Use(x: int, y: int) int {", "let r := Relay(x, y)", "y = 2", "return *r }",
                        "fn main() int { return Use(0, 1) }");
}

Test(ownership, an_edit_that_keeps_a_summary_rechecks_no_caller) {
    Fixture *project = open_pick();
    assert_clean(check(project));
    replace_text(project, "return a }", "let c := a\nreturn c }");
    Result result = check(project);
    assert_clean(result);
    cr_assert_eq(times_run(result, QUERY_definition_ownership), 1);
    cr_assert_eq(times_run(result, QUERY_group_summaries), 1);
    close_fixture(project);
}

Test(ownership, a_changed_summary_reaches_callers_without_retyping_them) {
    Fixture *project = open_pick();
    assert_clean(check(project));
    replace_text(project, "return a }", "return b }");
    Result result = check(project);
    assert_errors(result, "borrowing.conflict@6");
    cr_assert_str_eq(result.bodies, "Pick");
    assert_equals_cold(project, result);
    close_fixture(project);
}

Test(ownership, a_recursive_group_can_form_and_dissolve) {
    Fixture *project = open_pick();
    assert_clean(check(project));
    replace_text(project, "return a }", "if *a == 0 { return a }\nreturn Relay(b, a) }");
    Result recursive = check(project);
    assert_errors(recursive, "borrowing.conflict@7");
    assert_equals_cold(project, recursive);
    replace_text(project, "return Relay(b, a)", "return a");
    Result plain = check(project);
    assert_clean(plain);
    assert_equals_cold(project, plain);
    close_fixture(project);
}

Test(ownership, a_receiver_becomes_mutable_through_a_recursive_call) {
    Fixture *project = open_fixture("type Cell struct { N: int }", "impl Cell {", "fn Ping() void { self.Pong() }",
                                    "fn Pong() void { self.Ping() }", "}",
                                    "fn Use(cell: ref Cell) void { cell.Ping() }", "fn main() int { return 0 }");
    assert_clean(check(project));
    replace_text(project, "{ self.Ping() }", "{ if self.N == 0 { self.Ping() } else { self.N = 0 } }");
    Result result = check(project);
    assert_errors(result, "ownership.immutable-place@7");
    assert_equals_cold(project, result);
    close_fixture(project);
}

Test(ownership, plain_reference_arguments_ask_for_no_summary) {
    Fixture *project = open_fixture("fn Bump(n: ref mut int) void { *n += 1 }", "fn Twice(n: int) int {", "Bump(n)",
                                    "Bump(n)", "return n }", "fn main() int { return Twice(0) }");
    Result result = check(project);
    assert_clean(result);
    cr_assert_eq(times_run(result, QUERY_definition_ownership), 3);
    cr_assert_eq(times_run(result, QUERY_function_summary), 0);
    cr_assert_eq(times_run(result, QUERY_body_links), 0);
    close_fixture(project);
}
