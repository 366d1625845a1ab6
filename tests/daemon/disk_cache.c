// What a new server finds on disk, and what it does when that is damaged, foreign, too large or out of reach.
#include "scratch.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

SCRATCH_SUITE(disk_cache);

static const char PACKS[] = ".cache/packs/*";

// Builds a program that returns `result`, runs it, and gives the number of functions compiled.
static json_int_t build(const char *directory, int result, const char *options) {
    write_file(format("%s/a.sec", directory), program_returning(format("%d", result)));
    json_int_t compiled = count_of(format("build %s/a.sec%s", directory, options), 0, "functions_compiled");
    cr_assert_eq(process_finish(process_start(format("%s/a", directory), "")).status, result);
    return compiled;
}

static void stop(void) {
    expect("stop", 0, NULL);
}

// Returns how many there are. `visit` may be NULL.
static size_t for_each_file(const char *pattern, void (*visit)(const char *path, off_t size)) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count && visit; i++) {
        struct stat status;
        cr_assert_eq(stat(found.gl_pathv[i], &status), 0);
        visit(found.gl_pathv[i], status.st_size);
    }
    globfree(&found);
    return count;
}

static json_int_t cache_size(void) {
    return json_integer_value(json_object_get(server_status(), "disk_cache_bytes"));
}

Test(disk_cache, a_restarted_server_and_a_second_checkout_compile_nothing) {
    const char *profiles[] = {"", " --profile release-safe"};
    for (size_t i = 0; i < 2; i++) {
        cr_assert_gt(build("first", 7, profiles[i]), 0);
        stop();
        cr_expect_eq(build("first", 7, profiles[i]), 0);
        stop();
        cr_expect_eq(build("second", 7, profiles[i]), 0);
    }
    cr_expect_eq(build("second", 8, ""), 1);
    cr_expect_gt(cache_size(), 0);
}

Test(disk_cache, a_server_that_left_when_idle_restarts_warm_and_leaves_no_spare) {
    setenv("SECD_IDLE", "1", true);
    for (int result = 1; result <= 3; result++) build("a", result, "");
    WAIT_UNTIL(for_each_file(".server/*.socket", NULL) + for_each_file(".cache/spare/*", NULL) == 0);
    WAIT_UNTIL(for_each_file(PACKS, NULL) > 0);
    cr_expect_eq(build("a", 1, ""), 0);
}

Test(disk_cache, a_second_server_reads_what_a_running_one_wrote) {
    build("a", 1, "");
    WAIT_UNTIL(for_each_file(".cache/packs/[0-9a-f]*", NULL) > 0);
    stop();
    build("a", 1, "");
    setenv("SECD_DIR", scratch_path(".other"), true);
    cr_expect_eq(build("b", 2, ""), 1);
    stop();
    setenv("SECD_DIR", scratch_path(".server"), true);
    cr_expect_eq(build("a", 2, ""), 0);
}

static void cut_in_half(const char *path, off_t size) {
    cr_assert_eq(truncate(path, size / 2), 0);
}

static void change_a_byte(const char *path, off_t size) {
    FILE *file = fopen(path, "r+");
    cr_assert(file && fseek(file, size / 3, SEEK_SET) == 0);
    int byte = fgetc(file);
    cr_assert(fseek(file, size / 3, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF && fclose(file) == 0);
}

static void delete(const char *path, off_t size) {
    (void)size;
    cr_assert_eq(unlink(path), 0);
}

// As a server that was killed while writing would leave it.
static void leave_unfinished(const char *path, off_t size) {
    cut_in_half(path, size);
    cr_assert_eq(rename(path, format(".cache/packs/unfinished%s", strrchr(path, '-'))), 0);
}

Test(disk_cache, damage_is_a_miss_and_is_mended) {
    void (*faults[])(const char *, off_t) = {change_a_byte, cut_in_half, delete, leave_unfinished};
    json_int_t all = build("a", 7, "");
    stop();
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        size_t packs = for_each_file(PACKS, faults[i]);
        json_int_t compiled = build("a", 7, "");
        cr_expect(i ? compiled == all : compiled <= (json_int_t)packs, "fault %zu compiled %d", i, (int)compiled);
        stop();
        cr_expect_gt(for_each_file(PACKS, NULL), faults[i] == delete ? 0 : packs, "fault %zu went unnoticed", i);
        cr_expect_eq(build("a", 7, ""), 0);
        stop();
    }
}

Test(disk_cache, deleting_it_under_a_running_server_does_no_harm) {
    for (int result = 1; result <= 3; result++) build("a", result, "");
    stop();
    for (int result = 1; result <= 3; result++) build("a", result, "");
    remove_tree(".cache");
    cr_expect_eq(build("a", 4, ""), 1);
    stop();
    cr_expect_eq(for_each_file(PACKS, NULL), 1);
}

Test(disk_cache, builds_succeed_when_it_cannot_be_written) {
    write_file(".cache", "not a directory");
    json_int_t all = build("a", 1, "");
    cr_expect_eq(build("a", 2, ""), 1);
    cr_expect_eq(build("a", 3, ""), 1);
    stop();
    cr_expect_eq(build("a", 3, ""), all);
    cr_expect_eq(for_each_file("a/.secd*", NULL), 0);
}

Test(disk_cache, no_daemon_neither_reads_nor_writes_it) {
    json_int_t all = build("a", 7, " --no-daemon");
    cr_expect_neq(access(".cache", F_OK), 0);
    build("a", 7, "");
    stop();
    cr_expect_eq(build("a", 7, " --no-daemon"), all);
}

Test(disk_cache, it_is_trimmed_with_the_programs_that_run_left_but_not_a_users_files) {
    write_file(".cache/run/notes.txt", "mine");
    write_file("a.sec", program_returning("7"));
    expect("run a.sec", 7, NULL);
    WAIT_UNTIL(for_each_file(PACKS, NULL) > 0);
    cr_assert_gt(cache_size(), 1000);
    setenv("SECD_CACHE_SIZE", "1000", true);
    expect("run a.sec", 7, NULL);
    WAIT_UNTIL(cache_size() <= 1000);
    cr_expect_eq(for_each_file(".cache/run/*", NULL), 1);
    cr_expect_str_eq(read_file(".cache/run/notes.txt"), "mine");
    expect("run a.sec", 7, NULL);
    setenv("SECD_CACHE_SIZE", "2G", true);
    expect("run a.sec", 1, "SECD_CACHE_SIZE must be a whole number");
}

Test(disk_cache, a_renamed_source_leaves_no_trace_in_the_output) {
    write_file("p/main.sec", program_returning("Answer()"));
    write_file("p/before.sec", "module main\nfn Answer() int {\n    return 7\n}\n");
    expect("build p -o out", 0, NULL);
    cr_assert_eq(process_finish(process_start("grep", "-q before.sec out")).status, 0);
    cr_assert_eq(rename("p/before.sec", "p/after.sec"), 0);
    write_file("p/after.sec", "module main\nfn Answer() int {\n    return 8\n}\n");
    expect("build p -o out", 0, NULL);
    cr_expect_eq(process_finish(process_start("./out", "")).status, 8);
    cr_expect_eq(process_finish(process_start("grep", "-q before.sec out")).status, 1);
}
