// Other users of the machine, and other builds of the compiler.
#include "server_fixture.h"

#include "core/wire/launch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

SCRATCH_SUITE(strangers);

enum { OTHER_USER = 65534 };

static void require_root(void) {
    write_file("owned", "");
    if (geteuid() != 0 || chown("owned", OTHER_USER, OTHER_USER) != 0) cr_skip_test("only root can be another user");
}

Test(strangers, a_directory_that_others_can_write_to_is_refused) {
    write_file("a.sec", program_returning("0"));
    cr_assert(mkdir(".server", 0700) == 0 && chmod(".server", 0777) == 0);
    expect("check a.sec", 1, "not private");
}

Test(strangers, a_directory_of_another_user_is_refused) {
    require_root();
    write_file("a.sec", program_returning("0"));
    cr_assert(mkdir(".server", 0700) == 0 && chown(".server", OTHER_USER, OTHER_USER) == 0);
    expect("check a.sec", 1, "another user owns it");
}

Test(strangers, each_user_has_a_private_directory_by_default) {
    unsetenv("SECD_DIR");
    unsetenv("XDG_RUNTIME_DIR");
    setenv("TMPDIR", scratch_path("."), true);
    start_server();
    struct stat directory;
    cr_assert(stat(format("secd-%u", geteuid()), &directory) == 0 && (directory.st_mode & ACCESSPERMS) == S_IRWXU);
}

// The modes are opened up, so that only the server's own check stands in the way.
Test(strangers, a_peer_of_another_user_is_turned_away) {
    require_root();
    pid_t server = start_server();
    const char *path = socket_path();
    cr_assert(chmod(".", 0755) == 0 && chmod(".server", 0755) == 0 && chmod(path, 0777) == 0);
    cr_assert_eq(seteuid(OTHER_USER), 0);
    int connection = connect_to(path);
    cr_assert(seteuid(0) == 0 && connection >= 0);
    signal(SIGPIPE, SIG_IGN);
    (void)!write(connection, "hello", 5); // the server's own user is told that this is refused
    char kind;
    cr_assert_leq(read(connection, &kind, 1), 0);
    cr_assert_eq(start_server(), server);
}

// Installs a copy of the compiler whose build id differs in one bit.
static void install_other_build(void) {
    write_file("other/bin/.keep", "");
    const char *copy = format("%s %s other/bin", built_path("secc"), built_path("secd"));
    cr_assert_eq(process_finish(process_start("cp", copy)).status, 0);
    cr_assert_eq(symlink(built_path("../stdlib"), "other/stdlib"), 0);
    int program = open("other/bin/secd", O_RDWR);
    char prefix[LAUNCH_PROGRAM_PREFIX];
    cr_assert_eq(read(program, prefix, sizeof prefix), sizeof prefix);
    const Text note = TEXT("\3\0\0\0GNU\0");
    char *found = memmem(prefix, sizeof prefix, note.bytes, note.size);
    cr_assert(found);
    found[note.size] ^= 1;
    cr_assert(pwrite(program, prefix, sizeof prefix, 0) == sizeof prefix && close(program) == 0);
}

Test(strangers, another_build_has_its_own_server_and_cache_entries) {
    write_version("app", 3, 7);
    json_int_t compiled = count_of("build app", 0, "functions_compiled");
    expect("stop", 0, NULL);
    pid_t server = start_server();
    install_other_build();
    Result result = process_finish(process_start("other/bin/secc", "run app --stats-file stats"));
    json_t *status = parse_json(process_finish(process_start("other/bin/secc", "status --json")).output);
    process_finish(process_start("other/bin/secc", "stop"));
    cr_assert(result.status == 7 && !*result.errors, "%s", result.errors);
    cr_assert_neq(json_integer_value(json_object_get(status, "pid")), server);
    cr_assert_eq(json_integer_value(json_object_get(parse_json(read_file("stats")), "functions_compiled")), compiled);
    cr_assert_eq(server_pid(), server);
}
