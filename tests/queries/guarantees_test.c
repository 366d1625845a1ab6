// How far an edit reaches through guarantees.
#include "fixture.h"

static Fixture *open_faults(const char *guarded) {
    return open_fixture("type Loud struct { Count: int }", "impl Loud { free { assert self.Count == 0 } }",
                        "type Fault union error { Noisy(Loud) }", "fn Raise() error { return IOError.Closed }", guarded,
                        "fn main() int { return 0 }");
}

Test(guarantees, a_widening_elsewhere_reaches_a_function_that_ends_an_error) {
    Fixture *project = open_faults("@noPanic fn Drop(cause: error) void {}");
    assert_clean(check(project));
    replace_text(project, "return 0", "return 1");
    cr_assert_eq(times_run(check(project), QUERY_instance_guarantees), 0);
    replace_text(project, "IOError.Closed", "Fault.Noisy(Loud {})");
    Result widened = check(project);
    assert_errors(widened, "guarantees.may-panic@6");
    cr_assert_str_eq(widened.bodies, "Raise");
    assert_equals_cold(project, widened);
    close_fixture(project);
}

Test(guarantees, a_function_that_ends_nothing_hidden_reads_no_other_function) {
    Fixture *project = open_faults("@noPanic fn Look(cause: ref error) void {}");
    Result result = check(project);
    assert_clean(result);
    cr_assert_eq(times_run(result, QUERY_module_candidates), 0);
    close_fixture(project);
}
