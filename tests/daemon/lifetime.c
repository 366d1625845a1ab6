// How servers start, share their time, and end.
#include "scratch.h"

#include "core/wire/frame.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

SCRATCH_SUITE(lifetime);

static pid_t start_server(void) {
    write_file("a.sec", program_returning("0"));
    expect("check a.sec", 0, NULL);
    return server_pid();
}

static Process start_endless_request(void) {
    write_file("slow/a.sec", ENDLESS_PROGRAM);
    Process client = secc_start("check slow/a.sec " ENDLESS_STEPS);
    WAIT_UNTIL(requests_in_flight() == 1);
    return client;
}

static const char *socket_path(void) {
    return json_string_value(json_object_get(server_status(), "socket"));
}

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

Test(lifetime, fifty_clients_at_once_share_one_server) {
    Process clients[50];
    write_file("a.sec", program_returning("0"));
    for (int i = 0; i < 50; i++) clients[i] = secc_start(format("eval a.sec %d", i));
    for (int i = 0; i < 50; i++) cr_assert_str_eq(process_finish(clients[i]).output, format("%d\n", i));
    cr_assert_eq(json_integer_value(json_object_get(json_array_get(workspaces(), 0), "requests")), 50);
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

Test(lifetime, a_directory_that_others_can_write_to_is_refused) {
    write_file("a.sec", program_returning("0"));
    cr_assert(mkdir(".server", 0700) == 0 && chmod(".server", 0777) == 0);
    expect("check a.sec", 1, "not private");
}

Test(lifetime, a_dead_servers_socket_is_replaced) {
    pid_t server = start_server();
    kill(server, SIGKILL);
    WAIT_UNTIL(!is_running(server));
    expect("status", 1, "no server is running");
    cr_assert_neq(start_server(), server);
}

Test(lifetime, a_request_outlives_its_server) {
    Process client = start_endless_request();
    pid_t server = server_pid();
    kill(server, SIGSTOP);
    write_file("slow/a.sec", program_returning("0"));
    kill(server, SIGKILL);
    Result result = process_finish(client);
    cr_assert(result.status == 0 && !*result.errors, "%s", result.errors);
    cr_assert_neq(server_pid(), server);
}

Test(lifetime, a_request_is_retried_only_once) {
    Process client = start_endless_request();
    for (int attempt = 0; attempt < 2; attempt++) {
        WAIT_UNTIL(requests_in_flight() == 1);
        pid_t server = server_pid();
        kill(server, SIGKILL);
        WAIT_UNTIL(!is_running(server));
    }
    Result result = process_finish(client);
    cr_assert(result.status == 4 && strstr(result.errors, "compiler.invariant-failure"), "%s", result.errors);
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

Test(lifetime, what_is_not_a_request_is_refused) {
    pid_t server = start_server();
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, format(".server/%s", basename(socket_path())), sizeof address.sun_path - 1);
    int connection = socket(AF_UNIX, SOCK_STREAM, 0);
    cr_assert_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_eq(write(connection, "hello", 5), 5);
    char kind = 0;
    cr_assert(read(connection, &kind, 1) == 1 && kind == FRAME_REFUSED);
    cr_assert_eq(start_server(), server);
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
