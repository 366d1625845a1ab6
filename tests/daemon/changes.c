// A request sees every change on disk, and does no work when there is none.
#include "scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

SCRATCH_SUITE(changes);

static const char IMPORTER[] = "module main\nimport \"shapes\"\nlet Sides := shapes.Sides\n";

// Waits until the server trusts every stamp, so that what follows tests the stamps and not the re-reading.
static void settle(const char *arguments, int status) {
    WAIT_UNTIL(count_of(arguments, status, "files_read") == 0);
}

Test(changes, a_repeated_or_touched_input_executes_no_query) {
    write_file("a.sec", program_returning("0"));
    cr_assert_gt(count_of("check a.sec", 0, "queries_executed"), 0);
    cr_assert_eq(count_of("check a.sec", 0, "queries_executed"), 0);
    settle("check a.sec", 0);
    cr_assert_eq(utimensat(AT_FDCWD, "a.sec", NULL, 0), 0);
    cr_assert_eq(count_of("check a.sec", 0, "queries_executed"), 0);
}

Test(changes, an_edit_that_keeps_size_and_time_is_seen) {
    write_file("a.sec", "module main\nlet Value := 0\n");
    struct stat first;
    cr_assert_eq(stat("a.sec", &first), 0);
    settle("check a.sec", 0);
    for (int value = 1; value <= 9; value++) {
        write_file("a.sec", format("module main\nlet Value := %d\n", value));
        cr_assert_eq(utimensat(AT_FDCWD, "a.sec", (struct timespec[]){first.st_atim, first.st_mtim}, 0), 0);
        expect_output("eval a.sec Value", format("%d\n", value));
    }
}

Test(changes, a_file_and_its_directory_get_the_same_answers_in_either_order) {
    const char *requests[] = {"check app/main.sec", "check app"};
    write_file("app/main.sec", program_returning("Other"));
    write_file("app/other.sec", "module main\nlet Other := 1\nlet Wrong: bool := 2\n");
    for (int first = 0; first < 2; first++) {
        for (int turn = first; turn < first + 2; turn++) {
            const char *request = requests[turn % 2];
            expect(request, 3, turn % 2 ? "app/other.sec:3" : "app/main.sec:3");
            cr_assert_str_eq(secc(request).errors, secc(format("%s --no-daemon", request)).errors);
        }
        expect("stop", 0, NULL);
    }
}

Test(changes, a_missing_import_is_used_once_it_exists_and_forgotten_once_it_goes) {
    write_file("a.sec", IMPORTER);
    settle("check a.sec", 3);
    write_file("shapes/square.sec", "module shapes\nlet Sides := 4\n");
    expect_output("eval a.sec Sides", "4\n");
    settle("check a.sec", 0);
    cr_assert_eq(rename("shapes", "elsewhere"), 0);
    expect("check a.sec", 3, "shapes");
    cr_assert_eq(rename("elsewhere", "shapes"), 0);
    expect_output("eval a.sec Sides", "4\n");
}

Test(changes, files_join_and_leave_a_module) {
    write_file("a.sec", IMPORTER);
    write_file("shapes/empty.sec", "module shapes\n");
    settle("check a.sec", 3);
    write_file("shapes/square.sec", "module shapes\nlet Sides := 4\n");
    expect_output("eval a.sec Sides", "4\n");
    cr_assert_eq(rename("shapes/square.sec", "shapes/quad.sec"), 0);
    expect_output("eval a.sec Sides", "4\n");
    settle("check a.sec", 0);
    cr_assert_eq(remove("shapes/quad.sec"), 0);
    expect("check a.sec", 3, "Sides");
}

Test(changes, a_workspace_is_deleted_and_made_again) {
    write_file("app/a.sec", "module main\nlet Value := 1\n");
    settle("check app", 0);
    remove_tree("app");
    expect("check app", 1, "No such file");
    write_file("app/b.sec", "module main\nlet Value := 2\n");
    expect_output("eval app Value", "2\n");
}

Test(changes, a_link_is_followed_to_where_it_leads_now) {
    write_file("one.txt", "module main\nlet Value := 1\n");
    write_file("two.txt", "module main\nlet Value := 2\n");
    cr_assert(symlink("one.txt", "current") == 0 && symlink("current", "a.sec") == 0);
    settle("check a.sec", 0);
    cr_assert(remove("current") == 0 && symlink("two.txt", "current") == 0);
    expect_output("eval a.sec Value", "2\n");
}

static const char *value_module(const char *module, const char *name, int value) {
    return format("module %s\nlet %s := %d\n", module, name, value);
}

Test(changes, only_the_edited_file_is_read_again) {
    write_file("a.sec", IMPORTER);
    write_file("shapes/square.sec", value_module("shapes", "Sides", 4));
    settle("check a.sec", 0);
    write_file("shapes/square.sec", value_module("shapes", "Sides", 5));
    cr_assert_eq(count_of("check a.sec", 0, "files_read"), 1);
}

Test(changes, a_write_through_another_hard_link_is_seen) {
    write_file("app/a.sec", value_module("main", "Value", 1));
    cr_assert_eq(link("app/a.sec", "outside.txt"), 0);
    settle("check app", 0);
    write_file("outside.txt", value_module("main", "Value", 2));
    expect_output("eval app Value", "2\n");
}

Test(changes, a_write_through_a_mapping_is_seen_once_it_is_closed) {
    const char *text = value_module("main", "Value", 1);
    write_file("a.sec", text);
    int file = open("a.sec", O_RDWR | O_CLOEXEC);
    char *mapped = mmap(NULL, strlen(text), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cr_assert(mapped != MAP_FAILED && close(file) == 0);
    settle("check a.sec", 0);
    mapped[strlen(text) - 2] = '2';
    cr_assert_eq(munmap(mapped, strlen(text)), 0);
    expect_output("eval a.sec Value", "2\n");
}

Test(changes, directories_are_exchanged_above_a_module_and_above_the_root) {
    for (int copy = 1; copy <= 2; copy++) {
        write_file(format("top%d/app/a.sec", copy), "module main\nimport \"lib/shapes\"\nlet Sides := shapes.Sides\n");
        write_file(format("top%d/app/lib/shapes/square.sec", copy), value_module("shapes", "Sides", copy));
    }
    settle("check top1/app", 0);
    cr_assert_eq(renameat2(AT_FDCWD, "top1/app/lib", AT_FDCWD, "top2/app/lib", RENAME_EXCHANGE), 0);
    expect_output("eval top1/app Sides", "2\n");
    cr_assert_eq(renameat2(AT_FDCWD, "top1", AT_FDCWD, "top2", RENAME_EXCHANGE), 0);
    expect_output("eval top1/app Sides", "1\n");
    write_file("top1/app/lib/shapes/square.sec", value_module("shapes", "Sides", 3));
    expect_output("eval top1/app Sides", "3\n");
}

Test(changes, a_linked_module_follows_a_rename_outside_the_workspace) {
    write_file("app/a.sec", IMPORTER);
    write_file("vendor/shapes/square.sec", value_module("shapes", "Sides", 4));
    write_file("newer/shapes/square.sec", value_module("shapes", "Sides", 5));
    cr_assert_eq(symlink("../vendor/shapes", "app/shapes"), 0);
    settle("check app", 0);
    cr_assert_eq(renameat2(AT_FDCWD, "vendor", AT_FDCWD, "newer", RENAME_EXCHANGE), 0);
    expect_output("eval app Sides", "5\n");
}

Test(changes, an_edit_behind_a_full_queue_of_events_is_seen) {
    write_file("a.sec", value_module("main", "Value", 1));
    write_file("noise", "");
    settle("check a.sec", 0);
    char limit[32] = "";
    FILE *setting = fopen("/proc/sys/fs/inotify/max_queued_events", "re");
    cr_assert(setting && fgets(limit, sizeof limit, setting) && fclose(setting) == 0);
    for (long events = strtol(limit, NULL, 10); events > 0; events -= 4) {
        cr_assert(rename("noise", "echo") == 0 && rename("echo", "noise") == 0);
    }
    for (int value = 2; value <= 3; value++) {
        write_file("a.sec", value_module("main", "Value", value));
        expect_output("eval a.sec Value", format("%d\n", value));
    }
}

Test(changes, an_edit_during_a_request_is_seen_by_the_next) {
    write_file("a.sec", ENDLESS_PROGRAM);
    Process endless = secc_start("check a.sec " ENDLESS_STEPS);
    WAIT_UNTIL(requests_in_flight() == 1);
    write_file("a.sec", value_module("main", "Value", 7));
    kill(endless.pid, SIGTERM);
    process_finish(endless);
    expect_output("eval a.sec Value", "7\n");
}
