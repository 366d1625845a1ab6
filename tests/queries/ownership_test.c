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
    cr_assert_eq(times_run(result, QUERY_run_links), 0);
    close_fixture(project);
}

static Fixture *open_hooks(void) {
    return open_fixture("let mut Slot := 0", "let mut Other := 0", "fn Hook() void { Other = 1 }",
                        "fn Apply(hook: fn() void) void { hook() }", "fn Use(hook: fn() void) int {",
                        "let held := ref Slot", "Apply(hook)", "return *held }",
                        "fn Idle(flag: bool) void { Slot = 1 }", "fn main() int { return Use(Hook) }");
}

Test(ownership, an_edit_that_touches_the_same_statics_rechecks_no_borrower) {
    Fixture *project = open_hooks();
    assert_clean(check(project));
    replace_text(project, "Other = 1", "Other = 2");
    Result result = check(project);
    assert_clean(result);
    cr_assert_eq(times_run(result, QUERY_definition_ownership), 1);
    cr_assert_eq(times_run(result, QUERY_module_candidates), 0);
    cr_assert_eq(times_run(result, QUERY_touched_statics), 0);
    cr_assert_eq(times_run(result, QUERY_file_holders), 0);
    close_fixture(project);
}

Test(ownership, a_function_value_reaches_borrowers_only_through_its_type) {
    Fixture *project = open_hooks();
    assert_clean(check(project));
    replace_text(project, "return Use(Hook)", "let idle := Idle\nreturn Use(Hook)");
    Result unrelated = check(project);
    assert_clean(unrelated);
    cr_assert_eq(times_run(unrelated, QUERY_definition_ownership), 1);
    replace_text(project, "Other = 1", "Idle(true)");
    Result related = check(project);
    assert_errors(related, "borrowing.conflict@8");
    cr_assert_str_eq(related.bodies, "Hook");
    assert_equals_cold(project, related);
    close_fixture(project);
}

Test(ownership, a_static_can_begin_and_cease_to_lend) {
    Fixture *project = open_fixture("let mut Slot := 0", "let Holder := ref Slot", "fn Read() int { return *Holder }",
                                    "fn Write() void { Slot = 1 }", "fn main() int {", "Write()", "return Read() }");
    assert_clean(check(project));
    replace_text(project, "ref Slot", "ref mut Slot");
    Result lent = check(project);
    assert_errors(lent, "borrowing.conflict@7");
    assert_equals_cold(project, lent);
    replace_text(project, "ref mut Slot", "ref Slot");
    assert_clean(check(project));
    close_fixture(project);
}

Test(ownership, only_an_instance_whose_arguments_hold_borrows_is_summarized_apart) {
    Fixture *project = open_fixture(
        "fn Probe[R](value: ref int, look: fn(ref int) R) R { return look(value) }",
        "fn Same(value: ref int) ref int { return value }", "fn Read(value: ref int) int { return *value }",
        "fn Test(value: ref int) bool { return *value == 0 }", "fn Use(x: int) int {", "let found := Probe(x, Same)",
        "let number := Probe(x, Read)", "return *found }", "fn main() int { return Use(0) }");
    assert_clean(check(project));
    replace_text(project, "Probe(x, Read)", "Probe(x, Test)");
    Result shared = check(project);
    assert_clean(shared);
    cr_assert_eq(times_run(shared, QUERY_group_summaries), 1, "only that of Test");
    replace_text(project, "return *found", "x = 1\nreturn *found");
    Result conflict = check(project);
    assert_errors(conflict, "borrowing.conflict@9");
    cr_assert_eq(times_run(conflict, QUERY_group_summaries), 0);
    assert_equals_cold(project, conflict);
    close_fixture(project);
}
