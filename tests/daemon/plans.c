// Plans live side by side in one server, and share what does not depend on them.
#include "project_fixture.h"

static void enter_project(void) {
    scratch_enter();
    write_project("[parameters]\nrows = 2\ncolumns = 3\n",
                  "fn Rows() int { return config.rows }\nfn Columns() int { return config.columns }\n"
                  "let Height := Rows()\nlet Width := Columns()\n"
                  "let IsChecked := Compiler.safety_mode() == SafetyMode.Checked\n"
                  "fn main() int {\n if IsChecked { return Height * Width }\n return 0\n}");
}

TestSuite(plans, .init = enter_project, .fini = scratch_leave);

Test(plans, alternating_executes_no_query) {
    static const char *const BUILDS[] = {"build --variant desk", "build --variant buoy",
                                         "build --variant desk --safety unchecked",
                                         "build --variant desk --profile release-safe"};
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
            json_int_t executed = count_of(BUILDS[i], 0, "queries_executed");
            if (round) cr_assert_eq(executed, 0, "%s", BUILDS[i]);
        }
    }
}

Test(plans, a_second_plan_parses_no_file) {
    cr_assert_gt(count_of("build --variant desk", 0, "files_parsed"), 0);
    cr_assert_eq(count_of("build --variant buoy", 0, "files_parsed"), 0);
}

Test(plans, going_from_debug_to_release_safe_checks_no_body) {
    cr_assert_gt(count_of("build --variant desk", 0, "bodies_checked"), 0);
    cr_assert_eq(count_of("build --variant desk --profile release-safe", 0, "bodies_checked"), 0);
}

Test(plans, one_parameter_runs_only_its_readers_again) {
    expect("check --variant desk", 0, NULL);
    cr_assert_eq(count_of("check --variant desk --param rows=5", 0, "bodies_checked"), 1);
    cr_assert_eq(count_of("check --variant desk --param rows=6", 0, "values_evaluated"), 1);
    expect_status("run --param rows=6", 18);
}

Test(plans, a_comment_in_the_manifest_checks_no_body) {
    expect("check", 0, NULL);
    write_file(MANIFEST, format("# Tides\n%s", read_file(MANIFEST)));
    cr_assert_eq(count_of("check", 0, "bodies_checked"), 0);
}

Test(plans, a_value_that_reads_the_safety_mode_is_never_shared) {
    for (size_t round = 0; round < 2; round++) {
        expect_output("eval IsChecked", "true\n");
        expect_output("eval IsChecked --profile release-fast", "false\n");
        expect_status("run", 6);
        expect_status("run --safety unchecked", 0);
    }
}
