// What changes a project: `secc init`, `secc clean` and the build counter.
#include "project_fixture.h"

#include <sys/stat.h>

SCRATCH_SUITE(upkeep);

#define COUNTS "build_counter = { enabled = true, scope = \"project\" }\n"
#define RETURNS_BUILD "fn main() int { return int(uint8(BuildInfo.Current().VersionBuild & 255)) }"

Test(upkeep, init_makes_a_project_that_runs_and_repeats_as_nothing) {
    expect_status("init new/app --dry-run", 0);
    cr_assert_not(exists("new"));
    expect_status("init new/app --name Tide.\"Tables\"", 0);
    cr_assert_eq(chdir("new/app"), 0);
    cr_assert(exists("cmd/tide-tables/main.sec") && exists("bin") && exists("internal"));
    expect_output("run", "Hello, world\n");
    expect_output("eval BuildInfo.Current().VersionRendered", "\"0.1.0.0\"\n");
    expect_output("init", "");
}

Test(upkeep, init_adds_modules_and_targets_and_keeps_what_is_written) {
    expect_status("init --minimal --name app", 0);
    cr_assert(exists("main.sec") && !exists("bin"));
    const char *before = format("%s# mine", read_file(MANIFEST));
    write_file(MANIFEST, before);
    expect_output("init module geo/shapes", "created geo/\ncreated geo/shapes/\ncreated geo/shapes/shapes.sec\n");
    cr_assert_str_eq(read_file(MANIFEST), before);
    static const char *const FORMS[] = {"command tool", "library my-lib", "firmware blink", "test smoke"};
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
        expect_status(format("init %s", FORMS[i]), 0);
        expect_output(format("init %s", FORMS[i]), "");
    }
    cr_assert_eq(strncmp(read_file(MANIFEST), before, strlen(before)), 0);
    expect("check . geo/shapes tool my-lib blink smoke", 0, NULL);
    expect_output("run smoke", "ok    smoke :: addition\n1 passed, 0 failed\n");
    expect("init library tool", 1, "another kind");
    expect("init module for", 1, "keyword");
    expect("init module ../out", 1, "cannot be the path");
}

Test(upkeep, init_refuses_a_library_whose_directory_could_hold_no_module) {
    expect_status("init --name app", 0);
    const char *before = read_file(MANIFEST);
    static const char *const NAMES[] = {"bin", "cmd", "internal", "platform", "tests", "fmt", "for"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        expect(format("init library %s", NAMES[i]), 1, "cannot be the name of this target's module");
    cr_assert_str_eq(read_file(MANIFEST), before);
    expect_status("init test fmt", 0);
    expect("check", 0, NULL);
}

Test(upkeep, init_never_breaks_a_project) {
    expect_status("init --name internal", 0);
    expect("init command internal", 1, "only marks the modules under it");
    expect("init test internal", 1, "only marks the modules under it");
    expect_status("init command tool", 0);
    expect("init module cmd/tool", 1, "`cmd/tool/main.sec` exists, and is a file of another module");
    write_file("geo/area.sec", "// Not module geometry.\nmodule geo\n");
    expect_output("init module geo", "created geo/geo.sec\n");
    expect_output("init module geo", "");
    expect("check . geo", 0, NULL);
}

Test(upkeep, new_directories_stay_in_a_shared_group) {
    cr_assert(mkdir("shared", 0775) == 0 && chmod("shared", 02775) == 0);
    expect_status("init shared", 0);
    struct stat status;
    cr_assert(stat("shared/cmd/shared", &status) == 0 && (status.st_mode & S_ISGID));
}

Test(upkeep, one_conflict_cancels_every_change) {
    write_file("cmd/app/main.sec", "mine");
    expect("init --name app", 1, "never overwrites");
    cr_assert(!exists(".sec") && !exists("bin"));
    cr_assert_str_eq(read_file("cmd/app/main.sec"), "mine");
}

Test(upkeep, clean_removes_only_what_builds_made) {
    write_project("", "fn main() int { return 0 }");
    expect("build", 0, NULL);
    write_file("bin/tides/desk/notes.txt", "mine");
    write_file(".sec/cache/old/entry", "");
    expect("clean", 0, NULL);
    cr_assert(exists("bin/tides/desk/notes.txt") && !exists("bin/tides/desk/debug") && !exists("bin/tides/buoy"));
    cr_assert_not(exists(".sec/cache"));
    cr_assert_gt(count_of("check", 0, "files_parsed"), 0);
}

Test(upkeep, a_build_advances_its_counter_once_and_changes_nothing_else) {
    write_project(COUNTS, RETURNS_BUILD);
    cr_assert_eq(chmod(MANIFEST, 0640), 0);
    char *expected = (char *)format("%s", read_file(MANIFEST));
    strstr(expected, "40 # so far")[1] = '1';
    expect("build", 0, NULL);
    cr_assert_str_eq(read_file(MANIFEST), expected);
    struct stat status;
    cr_assert(stat(MANIFEST, &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_assert_eq(process_finish(process_start("bin/tides/desk/debug/tides", "")).status, 41);

    expect_status("run", 41);
    expect("build --build-number 7", 0, NULL);
    cr_assert_eq(process_finish(process_start("bin/tides/desk/debug/tides", "")).status, 7);
    cr_assert_str_eq(read_file(MANIFEST), expected);
}

Test(upkeep, a_build_that_fails_in_one_variant_counts_nothing) {
    write_project(COUNTS, "let Wide: int := 5_000_000_000\n" RETURNS_BUILD);
    expect_status("build", 3);
    cr_assert(strstr(read_file(MANIFEST), "build = 40 "));
}

Test(upkeep, a_counter_cannot_overflow) {
    write_project("build_counter.enabled = true\nversion.build = 9223372036854775807\n", RETURNS_BUILD);
    expect("build", 1, "largest value");
}

Test(upkeep, builds_in_separate_processes_never_share_a_number) {
    write_project("build_counter.enabled = true\nversion.build = 0\n", RETURNS_BUILD);
    Process builds[3];
    for (size_t i = 0; i < 3; i++) builds[i] = secc_start("build --variant desk --no-daemon");
    for (size_t i = 0; i < 3; i++) cr_assert_eq(process_finish(builds[i]).status, 0);
    cr_assert(strstr(read_file(MANIFEST), "version.build = 3\n") && strstr(read_file(MANIFEST), "build = 40 "));
}
