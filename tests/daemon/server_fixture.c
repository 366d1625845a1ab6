#include "server_fixture.h"

#include "core/wire/launch.h"
#include "core/wire/request.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

pid_t start_server(void) {
    write_file("a.sec", program_returning("0"));
    expect("check a.sec", 0, NULL);
    return server_pid();
}

Process start_endless_request(void) {
    write_file("slow/a.sec", ENDLESS_PROGRAM);
    Process client = secc_start("check slow/a.sec " ENDLESS_STEPS);
    WAIT_UNTIL(requests_in_flight() == 1);
    return client;
}

const char *socket_path(void) {
    return json_string_value(json_object_get(server_status(), "socket"));
}

int connect_to(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, ".server/%s", basename(path));
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return connect(connection, (struct sockaddr *)&address, sizeof address) == 0 ? connection : -1;
}

static const char *server_build(Arena *arena) {
    char prefix[LAUNCH_PROGRAM_PREFIX];
    FILE *program = fopen(built_path("secd"), "r");
    cr_assert(program && fread(prefix, sizeof prefix, 1, program) && fclose(program) == 0);
    return launch_build_id(arena, (Text){prefix, sizeof prefix});
}

void send_request(int connection, const char *build, const char *command, const char *input, const char *more) {
    Arena arena = {0};
    Word words[] = {command, input, more};
    Request request = {.directory = scratch_path("."),
                       .library = built_path("../stdlib"),
                       .run_directory = "",
                       .arguments = {words, more ? 3 : 2}};
    TextBuffer frame = {.arena = &arena};
    request_encode(&frame, &request, build ? build : server_build(&arena));
    cr_assert_eq(write(connection, frame.bytes, frame.size), (ssize_t)frame.size);
    arena_free(&arena);
}

void write_version(const char *directory, int functions, int version) {
    Arena arena = {0};
    TextBuffer text = {.arena = &arena};
    text_appendf(&text, "module main\nfn Step0(value: int) int {\n    return value\n}\n");
    for (int i = 1; i <= functions; i++) {
        text_appendf(&text, "fn Step%d(value: int) int {\n    return Step%d(value + %d)\n}\n", i, i - 1, version);
    }
    text_appendf(&text, "fn main() int {\n    return Step%d(0) / %d\n}\n", functions, functions);
    write_file(format("%s/main.sec", directory), text_finish(&text).bytes);
    arena_free(&arena);
}

int run_program(const char *path) {
    return process_finish(process_start(path, "")).status;
}
