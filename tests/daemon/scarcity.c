// Disks that fill up, and limits that a long life must keep to.
#include "server_fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>

SCRATCH_SUITE(scarcity);

// Only this thread, and what it starts, sees the mount.
static void mount_small_disk(const char *path) {
    cr_assert_eq(mkdir(path, S_IRWXU), 0);
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("small", path, "tmpfs", 0, "size=4m,mode=700") != 0)
        cr_skip_test("this user cannot mount a file system");
}

static void fill_disk(const char *directory) {
    int file = open(format("%s/ballast", directory), O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    for (char block[4096] = {0}; write(file, block, sizeof block) > 0;) continue;
    close(file);
}

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static const char *const BUILDS[] = {"build app -o disk/out", "build app -o disk/out --lld",
                                     "build app -o disk/out --profile release-safe"};

static void expect_builds_to_fail(const char *cause) {
    write_version("app", 200, 2);
    for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
        expect(BUILDS[i], 1, cause);
        cr_assert_eq(run_program("disk/out"), 1);
        cr_assert_eq(count_files("disk/.secd-*"), 0);
    }
}

static void expect_builds_to_succeed(int version) {
    write_version("app", 200, version);
    for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
        expect(BUILDS[i], 0, NULL);
        cr_assert_eq(run_program("disk/out"), version);
    }
}

Test(scarcity, a_full_disk_is_named_and_leaves_the_previous_output) {
    mount_small_disk("disk");
    expect_builds_to_succeed(1);
    write_file("disk/app.ll", "previous");
    fill_disk("disk");
    expect_builds_to_fail("No space left on device");
    expect("emit-llvm app -o disk/app.ll", 1, "No space left on device");
    cr_assert_str_eq(read_file("disk/app.ll"), "previous");
    cr_assert_eq(count_files("disk/.sec?-*"), 0);
    cr_assert_eq(unlink("disk/ballast"), 0);
    expect_builds_to_succeed(2);
    umount2("disk", MNT_DETACH);
}

Test(scarcity, a_limit_on_the_size_of_files_is_named_and_leaves_the_server_running) {
    cr_assert_eq(mkdir("disk", S_IRWXU), 0);
    expect_builds_to_succeed(1);
    pid_t server = server_pid();
    cr_assert_eq(prlimit(server, RLIMIT_FSIZE, &(struct rlimit){1000, RLIM_INFINITY}, NULL), 0);
    expect_builds_to_fail("File too large");
    cr_assert_eq(prlimit(server, RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}, NULL), 0);
    expect_builds_to_succeed(2);
    cr_assert_eq(server_pid(), server);
}

Test(scarcity, the_soft_limits_of_the_first_client_bind_no_other) {
    write_file("a.sec", program_returning("7"));
    cr_assert_eq(
        process_finish(process_start("prlimit", format("--fsize=1000: %s check a.sec", built_path("secc")))).status, 0);
    expect("run a.sec", 7, NULL);
}

Test(scarcity, a_full_cache_only_costs_time) {
    mount_small_disk(".cache");
    cr_assert_eq(mkdir("disk", S_IRWXU), 0);
    expect_builds_to_succeed(1);
    fill_disk(".cache");
    expect_builds_to_succeed(2);
    expect("stop", 0, NULL);
    expect_builds_to_succeed(2);
    expect("stop", 0, NULL);
    umount2(".cache", MNT_DETACH);
}

static json_int_t status_count(json_t *object, const char *name) {
    json_t *count = json_object_get(object, name);
    cr_assert(json_is_integer(count), "%s", name);
    return json_integer_value(count);
}

// Kept, the edits' texts alone would be twice the bound on the workspace, and their code several times that on disk.
Test(scarcity, memory_and_disk_level_off_over_thousands_of_edits) {
    enum { EDITS = 2000, TEXT_SIZE = 128 << 10, MEMORY = 128 << 20, DISK = 128 << 10 };
    setenv("SECD_MEMORY", format("%d", MEMORY), true);
    setenv("SECD_CACHE_SIZE", format("%d", DISK), true);
    for (int edit = 0; edit < EDITS; edit++) {
        bool fails = edit % 3 == 1;
        FILE *file = fopen("a.sec", "w");
        cr_assert(file);
        fprintf(file, "module main\nlet Unused := \"%0*d\"\nfn Number() int {\n    return %s%d\n}\n", TEXT_SIZE, edit,
                fails ? "Missing" : "", edit);
        cr_assert(fputs("fn main() int {\n    return Number() % 100\n}\n", file) >= 0 && fclose(file) == 0);
        expect("build a.sec", fails ? 3 : 0, fails ? "Missing" : NULL);
        if (edit % 99 != 0) continue;
        cr_assert_eq(run_program("./a"), edit % 100);
        json_t *status = server_status();
        json_t *workspace = json_array_get(json_object_get(status, "workspaces"), 0);
        cr_assert_lt(status_count(workspace, "bytes") + status_count(status, "cache_bytes"), MEMORY);
    }
    WAIT_UNTIL(status_count(server_status(), "disk_cache_bytes") <= DISK);
}
