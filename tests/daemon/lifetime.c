// How servers start, share their time, and end.
#include "server_fixture.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

SCRATCH_SUITE(lifetime);

static json_t *workspaces(void) {
    return json_object_get(server_status(), "workspaces");
}

Test(lifetime, status_and_stop_start_nothing) {
    expect("status", 1, "no server is running");
    expect("stop", 0, NULL);
    cr_assert_neq(access(".server", F_OK), 0);
}

Test(lifetime, status_describes_the_server_and_stop_waits_for_its_end) {
    pid_t server = start_server();
    expect("check a.sec --target linux-armv7", 0, NULL);
    cr_assert_gt(json_integer_value(json_object_get(server_status(), "rss_bytes")), 0);
    cr_assert_eq(json_array_size(json_object_get(json_array_get(workspaces(), 0), "plans")), 2);
    cr_assert(strstr(secc("status").output, "linux-armv7, checked"));
    expect("stop", 0, NULL);
    cr_assert_not(is_running(server));
    expect("status", 1, "no server is running");
}

Test(lifetime, the_server_keeps_nothing_of_its_first_client) {
    int ends[2];
    cr_assert_eq(pipe2(ends, O_NONBLOCK), 0);
    setenv("CALLERS_OWN", "1", true);
    pid_t server = start_server();
    close(ends[1]);
    char text[PATH_MAX];
    cr_assert_eq(read(ends[0], text, 1), 0, "the pipe still has a writer");
    cr_assert_str_eq(realpath(format("/proc/%d/cwd", server), text), "/");
    cr_assert_neq(getsid(server), getsid(0));
    ssize_t size = read(open(format("/proc/%d/environ", server), O_RDONLY), text, sizeof text);
    cr_assert(size > 0 && !memmem(text, (size_t)size, "CALLERS_OWN", strlen("CALLERS_OWN")));
}

Test(lifetime, a_long_directory_holds_the_socket_whole) {
    const char *directory = scratch_path(format("%0200d/%0200d", 1, 2));
    setenv("SECD_DIR", directory, true);
    pid_t server = start_server();
    struct stat status;
    cr_assert(stat(socket_path(), &status) == 0 && S_ISSOCK(status.st_mode) && !(status.st_mode & 077));
    cr_assert(text_starts_with(text_of(socket_path()), text_of(directory)));
    cr_assert_eq(start_server(), server);
}

Test(lifetime, stop_fails_a_request_in_flight_for_good) {
    Process client = start_endless_request();
    expect("stop", 0, NULL);
    Result result = process_finish(client);
    cr_assert(result.status == 1 && strstr(result.errors, "stopped"), "%s", result.errors);
    cr_assert_null(server_status());
}

Test(lifetime, a_long_request_holds_up_no_other_workspace_and_ends_with_its_client) {
    Process client = start_endless_request();
    pid_t server = start_server();
    cr_assert_eq(requests_in_flight(), 1);
    kill(client.pid, SIGKILL);
    process_finish(client);
    WAIT_UNTIL(requests_in_flight() == 0);
    expect("check slow/a.sec --cte-steps 1000", 3, "--cte-steps");
    cr_assert_eq(server_pid(), server);
}

Test(lifetime, an_idle_server_exits) {
    setenv("SECD_IDLE", "1", true);
    Process client = start_endless_request();
    pid_t server = server_pid();
    kill(client.pid, SIGKILL);
    process_finish(client);
    WAIT_UNTIL(!is_running(server));
    start_server();
}

Test(lifetime, a_server_exits_when_its_socket_is_removed_and_spares_its_successors) {
    pid_t server = start_server();
    cr_assert_eq(unlink(socket_path()), 0);
    pid_t successor = start_server();
    WAIT_UNTIL(!is_running(server));
    cr_assert_eq(server_pid(), successor);
}

Test(lifetime, a_watch_and_a_silent_client_keep_no_outdated_server) {
    pid_t server = start_server();
    int silent = connect_to(socket_path());
    Process watch = secc_start("watch build a.sec");
    WAIT_UNTIL(access("a", X_OK) == 0 && requests_in_flight() == 1);
    cr_assert_eq(unlink(socket_path()), 0);
    WAIT_UNTIL(!is_running(server));
    write_file("a.sec", program_returning("7"));
    WAIT_UNTIL(run_program("./a") == 7);
    kill(watch.pid, SIGTERM);
    process_finish(watch);
    close(silent);
}

Test(lifetime, an_installed_server_exits_when_its_program_is_removed) {
    write_file("a.sec", program_returning("0"));
    write_file("prefix/bin/.keep", "");
    write_file("prefix/share/secd/.keep", "");
    const char *copy = format("%s %s prefix/bin", built_path("secc"), built_path("secd"));
    cr_assert_eq(process_finish(process_start("cp", copy)).status, 0);
    Result result = process_finish(process_start("prefix/bin/secc", "check a.sec"));
    cr_assert(result.status == 1 && strstr(result.errors, "standard library"), "%s", result.errors);

    cr_assert_eq(symlink(built_path("../stdlib"), "prefix/share/secd/stdlib"), 0);
    cr_assert_eq(process_finish(process_start("prefix/bin/secc", "check a.sec")).status, 0);
    pid_t server = server_pid();
    cr_assert_eq(unlink("prefix/bin/secd"), 0);
    WAIT_UNTIL(!is_running(server));
}

static void check_workspace(int number) {
    write_file(format("w%d/a.sec", number), program_returning("0"));
    expect(format("check w%d", number), 0, NULL);
}

Test(lifetime, above_the_memory_limit_only_the_latest_workspace_stays) {
    setenv("SECD_MEMORY", "1", true);
    check_workspace(1);
    check_workspace(2);
    cr_assert_eq(json_array_size(workspaces()), 1);
    cr_assert_eq(count_of("check w2", 0, "queries_executed"), 0);
    cr_assert_gt(count_of("check w1", 0, "queries_executed"), 0);
}

Test(lifetime, the_least_recently_used_of_too_many_workspaces_goes) {
    for (int number = 1; number <= 32; number++) check_workspace(number);
    expect("check w1", 0, NULL);
    check_workspace(33);
    cr_assert_eq(json_array_size(workspaces()), 32);
    cr_assert_eq(count_of("check w1", 0, "queries_executed"), 0);
    cr_assert_gt(count_of("check w2", 0, "queries_executed"), 0);
}
