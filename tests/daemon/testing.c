// `secc test`: outcomes, endings that clean up, subtests, crashes and selection.
#include "scratch.h"

SCRATCH_SUITE(testing);

static void write_tests(const char *tests) {
    write_file("gauge/gauge.sec",
               "module gauge\nfn _Clamp(n: int) int { return n.Min(100) }\nfn Top() int { return 100 }\n");
    write_file("gauge/gauge_test.sec", format("module gauge\nimport \"fmt\"\n%s", tests));
}

static void expect_report(const char *arguments, int status, const char *report) {
    Result result = secc(arguments);
    cr_assert_str_eq(result.output, report, "%s%s", result.output, result.errors);
    cr_assert_eq(result.status, status);
}

Test(testing, tests_see_their_module_and_outside_ones_import_it) {
    write_tests(
        "test \"Top\" { testing.ExpectEqual(Top(), _Clamp(140)) }\ntest \"later\" { testing.Skip(\"not yet\") }\n");
    write_file("tests/use/use_test.sec",
               "module use\nimport \"gauge\"\ntest \"top\" { testing.Require(gauge.Top() == 100) }\n");
    expect_report("test .", 0,
                  "ok    gauge :: Top\nskip  gauge :: later\n        not yet\nok    tests/use :: top\n2 passed, 0 "
                  "failed, 1 skipped\n");
    expect_report("test . --list --run (Top|top)$", 0, "gauge :: Top\ntests/use :: top\n");
    expect("test . --run (", 1, "regular expression");
}

Test(testing, an_expectation_goes_on_and_names_its_place) {
    write_tests("test \"two\" {\n    testing.ExpectEqual(1, _Clamp(2), \"first\")\n    testing.Expect(false)\n}\n");
    expect_report("test .", 1,
                  "FAIL  gauge :: two\n        gauge/gauge_test.sec:4:5: first: expected 1, found 2\n"
                  "        gauge/gauge_test.sec:5:5: the condition is false\n0 passed, 1 failed\n");
}

Test(testing, unequal_values_that_print_alike_are_said_to_differ) {
    write_tests("test \"rows\" {\n    testing.ExpectEqual([1, 2], [1, 3])\n}\n");
    expect_report("test .", 1,
                  "FAIL  gauge :: rows\n        gauge/gauge_test.sec:4:5: the values differ, although both print as "
                  "int[2]\n0 passed, 1 failed\n");
}

Test(testing, an_ending_runs_the_clean_up_of_every_function_on_the_stack) {
    write_tests(
        "type Loud struct { N: int }\nimpl Loud { free { discard fmt.Println(\"free\", _Clamp(N)) } }\n"
        "fn Helper() string {\n let inner := Loud { N: 1 }\n defer { discard fmt.Println(\"defer\", _Clamp(2)) }\n"
        " testing.Pass()\n return \"unused\"\n}\n"
        "test \"ends\" {\n let outer := Loud { N: 3 }\n discard fmt.Println(Helper())\n}\n");
    expect_report("test .", 0, "defer 2\nfree 1\nfree 3\nok    gauge :: ends\n1 passed, 0 failed\n");
}

Test(testing, a_subtest_is_a_try_boundary_and_fails_its_parent) {
    write_tests("test \"all\" {\n let first := testing.Run(\"bad\", fn() void { let n := try int.Parse(\"x\") })\n"
                " testing.Run(\"good\", capture(first) fn() void { testing.Require(first == testing.TestResult.Failed) "
                "})\n}\n");
    expect_report("test .", 1,
                  "FAIL  gauge :: all :: bad\n        unhandled error: InvalidNumber\nok    gauge :: all :: good\n"
                  "FAIL  gauge :: all\n0 passed, 1 failed\n");
}

Test(testing, a_panic_fails_one_test_and_the_json_report_stays_whole) {
    write_tests("test \"a \\\"b\\\"\" {\n discard fmt.Println(\"noise\")\n panic \"now\"\n}\ntest \"next\" {}\n");
    Result result = secc("test . --json");
    cr_assert_eq(result.status, 1);
    cr_assert(strstr(result.errors, "noise\npanic: ExplicitPanic: now"), "%s", result.errors);
    json_t *tests = json_object_get(parse_json(result.output), "tests");
    cr_assert_str_eq(json_string_value(json_object_get(json_array_get(tests, 0), "name")), "gauge :: a \"b\"");
    cr_assert_str_eq(json_string_value(json_object_get(json_array_get(tests, 0), "outcome")), "crashed");
    cr_assert_str_eq(json_string_value(json_object_get(json_array_get(tests, 1), "outcome")), "passed");
}

Test(testing, production_code_knows_nothing_of_tests) {
    write_file("main.sec", program_returning("0"));
    expect_report("test main.sec", 0, "no tests to run\n");
    write_file("main_test.sec", "module main\ntest \"broken\" { testing.Expect(Missing) }\n");
    expect("check .", 0, NULL);
    expect("test main.sec", 3, "Missing");
}
