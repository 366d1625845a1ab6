// What the rules about declarations cost, and that their answers follow edits.
#include "fixture.h"

Test(declarations, editing_a_body_runs_no_rule_again) {
    Fixture *project = open_fixture("interface Sized { fn Size() int }", "type Level int range 1..9",
                                    "impl Level implements Sized { fn Size() int { return 6 } }",
                                    "fn Area() int { let mut level: Level\n return 7 }", "fn Area(side: int) void {}");
    Result first = check(project);
    assert_clean(first);
    cr_assert_eq(times_run(first, QUERY_name_clashes), 1);
    replace_text(project, "return 6", "return 5");
    replace_text(project, "return 7", "return 8");
    Result second = check(project);
    cr_assert_eq(second.answer.stats.bodies_checked, 2);
    const QueryId rules[] = {QUERY_item_declaration, QUERY_module_declarations, QUERY_name_clashes,
                             QUERY_contract_rules, QUERY_default_of_named};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        cr_assert_eq(times_run(second, rules[i]), 0, "%s", db_query_name(rules[i]));
    close_fixture(project);
}

Test(declarations, conformance_follows_the_inferred_receiver) {
    Fixture *project = open_fixture("interface Sized { fn Size() int }", "type Box struct { Side: int }",
                                    "impl Box implements Sized {", "fn Size() int { self.Touch()\n return 1 }",
                                    "fn Touch() void { discard 0 } }");
    assert_clean(check(project));
    replace_text(project, "discard 0", "self.Side = 0");
    Result result = check(project);
    assert_errors(result, "interfaces.member-mismatch@5");
    assert_equals_cold(project, result);
    close_fixture(project);
}

Test(declarations, a_default_follows_the_function_in_its_bound) {
    Fixture *project = open_fixture("fn Lowest() int { return 2 }", "type Step int range Lowest().. odd",
                                    "type Walk struct { Pace: Step }", "let First := Walk {}");
    assert_value(project, "First.Pace", "3");
    replace_text(project, "return 2", "return -2");
    Result tied = check(project);
    assert_errors(tied, "contracts.ambiguous-default@5");
    assert_equals_cold(project, tied);
    replace_text(project, "return -2", "return 4");
    assert_value(project, "First.Pace", "5");
    close_fixture(project);
}

Test(declarations, a_clash_in_another_file_comes_and_goes) {
    Fixture *project = open_fixture("import \"gauge\"");
    write_file(project, "gauge/a.sec", "module gauge\nfn Read(channel: int) void {}");
    assert_clean(check(project));
    write_file(project, "gauge/b.sec", "module gauge\n\nfn Read(port: int) void {}");
    assert_errors(check(project), "names.duplicate@3");
    replace_text(project, "port: int", "port: uint");
    assert_clean(check(project));
    close_fixture(project);
}

Test(declarations, tests_have_distinct_names_and_may_expose_hidden_types) {
    Fixture *project = open_fixture("");
    write_file(project, "gauge_test.sec",
               "module gauge\ntype _Probe struct {}\nfn Inspect(probe: ref _Probe) void {}\n"
               "test \"same\" {}\ntest \"same\" {}\ntest \"\" {}\ntest \"modem\" {}\ntest \"modern\" {}");
    project->request.entry = TEXT("gauge_test.sec");
    project->request.entry_is_directory = false;
    assert_errors(check(project), "names.duplicate@5 declarations.invalid-test@6");
    close_fixture(project);
}
