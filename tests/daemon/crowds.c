// Many clients at once, and clients that misbehave.
#include "server_fixture.h"

#include "core/wire/frame.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

SCRATCH_SUITE(crowds);

Test(crowds, fifty_clients_at_once_share_one_server) {
    Process clients[50];
    write_file("a.sec", program_returning("0"));
    for (int i = 0; i < 50; i++) clients[i] = secc_start(format("eval a.sec %d", i));
    for (int i = 0; i < 50; i++) cr_assert_str_eq(process_finish(clients[i]).output, format("%d\n", i));
    cr_assert_eq(json_integer_value(
                     json_object_get(json_array_get(json_object_get(server_status(), "workspaces"), 0), "requests")),
                 50);
}

enum { WORKSPACES = 10, CLIENTS = 50 };

// Each workspace's five clients ask for different things.
static const char *const COMMANDS[] = {"run w%d", "build w%d", "eval w%d Step1(0)", "run w%d --lld",
                                       "run w%d --profile release-safe"};

static void expect_version(int client, Result result, int version) {
    int kind = client / WORKSPACES;
    int workspace = client % WORKSPACES;
    bool runs = text_starts_with(text_of(COMMANDS[kind]), TEXT("run"));
    cr_assert(result.status == (runs ? version : 0) && !*result.errors, "client %d: exit %d\n%s", client, result.status,
              result.errors);
    if (kind == 1) cr_assert_eq(run_program(format("w%d/w%d", workspace, workspace)), version);
    cr_assert_str_eq(result.output, kind == 2 ? format("%d\n", version) : "");
}

Test(crowds, fifty_clients_in_ten_workspaces_get_their_own_answers_beside_an_endless_one) {
    Process endless = start_endless_request();
    pid_t server = server_pid();
    for (int round = 0; round < 2; round++) {
        int first_version = 1 + (round * WORKSPACES);
        for (int i = 0; i < WORKSPACES; i++) write_version(format("w%d", i), 10, first_version + i);
        Process clients[CLIENTS];
        for (int i = 0; i < CLIENTS; i++) clients[i] = secc_start(format(COMMANDS[i / WORKSPACES], i % WORKSPACES));
        for (int i = 0; i < CLIENTS; i++)
            expect_version(i, process_finish(clients[i]), first_version + (i % WORKSPACES));
    }
    cr_assert(requests_in_flight() == 1 && server_pid() == server);
    kill(endless.pid, SIGKILL);
    process_finish(endless);
}

static void expect_refusal(int connection) {
    char kind = 0;
    cr_assert(read(connection, &kind, 1) == 1 && kind == FRAME_REFUSED);
    close(connection);
}

Test(crowds, garbage_and_oversized_messages_are_refused) {
    pid_t server = start_server();
    const Text messages[] = {TEXT("hello"), TEXT("\0\xFF\xFF\xFF\x7F"), TEXT("\0\3\0\0\0a\0\0"), TEXT("\2\0\0\0\0")};
    for (size_t i = 0; i < sizeof messages / sizeof *messages; i++) {
        int connection = connect_to(socket_path());
        cr_assert_eq(write(connection, messages[i].bytes, messages[i].size), (ssize_t)messages[i].size);
        expect_refusal(connection);
    }
    cr_assert_eq(start_server(), server);
}

Test(crowds, a_request_for_another_build_is_refused) {
    start_server();
    int connection = connect_to(socket_path());
    send_request(connection, "0123", "check", "a.sec", NULL);
    expect_refusal(connection);
}

Test(crowds, clients_that_stop_reading_or_writing_hold_up_nobody) {
    pid_t server = start_server();
    int silent = connect_to(socket_path());
    cr_assert_eq(write(silent, "\0\0\1\0\0half", 9), 9);

    // The reply is several times what a socket holds.
    write_file("wide.sec", format("module main\nlet Wide := \"%02000000d\"\n", 0));
    int deaf = connect_to(socket_path());
    send_request(deaf, NULL, "eval", "wide.sec", "Wide");
    cr_assert_eq(poll(&(struct pollfd){.fd = deaf, .events = POLLIN}, 1, 60000), 1);
    char kind = 0;
    cr_assert(recv(deaf, &kind, 1, MSG_PEEK) == 1 && kind == FRAME_RESULT);

    cr_assert_eq(strlen(secc("eval wide.sec Wide").output), 2000003);
    cr_assert_eq(start_server(), server);
    expect("stop", 0, NULL);
    cr_assert_not(is_running(server));
}
