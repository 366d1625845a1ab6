// Servers that are killed, or crash.
#include "server_fixture.h"

#include "core/base/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

SCRATCH_SUITE(deaths);

Test(deaths, a_dead_servers_socket_is_replaced) {
    pid_t server = start_server();
    kill(server, SIGKILL);
    WAIT_UNTIL(!is_running(server));
    expect("status", 1, "no server is running");
    cr_assert_neq(start_server(), server);
}

Test(deaths, a_request_outlives_its_server) {
    Process client = start_endless_request();
    pid_t server = server_pid();
    kill(server, SIGSTOP);
    write_file("slow/a.sec", program_returning("0"));
    kill(server, SIGKILL);
    Result result = process_finish(client);
    cr_assert(result.status == 0 && !*result.errors, "%s", result.errors);
    cr_assert_neq(server_pid(), server);
}

Test(deaths, a_request_is_retried_only_once) {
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

enum { FUNCTIONS = 60 };

// The server's own linker, LLD, and the optimiser.
static const char *const BUILDS[] = {"build app -o out", "build app -o out --lld",
                                     "build app -o out --profile release-safe"};

// Gives how long the build took, in microseconds.
static uint64_t build_version(const char *command, int version) {
    write_version("app", FUNCTIONS, version);
    uint64_t started = clock_nanoseconds();
    expect(command, 0, NULL);
    uint64_t duration = (clock_nanoseconds() - started) / 1000;
    cr_assert_eq(run_program("./out"), version);
    return duration;
}

// The client is paused meanwhile, so that the output is seen as the server left it, before the retry mends it.
static void kill_during_build(const char *command, int version, uint64_t delay) {
    pid_t server = server_pid();
    write_version("app", FUNCTIONS, version);
    Process client = secc_start(command);
    usleep((useconds_t)delay);
    kill(client.pid, SIGSTOP);
    kill(server, SIGKILL);
    WAIT_UNTIL(!is_running(server));
    int left = run_program("./out");
    kill(client.pid, SIGCONT);
    Result result = process_finish(client);
    cr_assert(left == version || left == version - 1, "a torn output exits with %d, not %d", left, version);
    cr_assert(result.status == 0 && !*result.errors, "exit %d\n%s", result.status, result.errors);
    cr_assert_eq(run_program("./out"), version);
}

// SECD_TEST_KILLS says how often. Each kill falls within the time that the build before it took.
Test(deaths, a_kill_at_any_moment_of_a_build_leaves_no_wrong_result) {
    const char *setting = getenv("SECD_TEST_KILLS");
    long kills = setting ? strtol(setting, NULL, 10) : 10;
    unsigned short seed[3] = {1, 2, 3};
    for (long round = 0; round < kills; round++) {
        const char *command = BUILDS[round % 3];
        // Versions come round again, and so meet whatever the killed servers left in the disk cache.
        int version = 3 + (3 * (int)(round % 40));
        build_version(command, version - 2);
        uint64_t duration = build_version(command, version - 1);
        kill_during_build(command, version, (uint64_t)(erand48(seed) * (double)duration));
    }
}

Test(deaths, the_next_server_removes_what_a_killed_one_left_beside_an_output) {
    static const char *const NAMES[] = {"app/.secd-00000000000000aa", "app/.secd-notes", "app/.secd-00000000000000bb"};
    for (size_t way = 0; way < 2; way++) {
        write_version("app", 1, 1);
        for (size_t i = 0; i < 3; i++) write_file(NAMES[i], "");
        for (size_t i = 0; i < 2; i++) utimensat(AT_FDCWD, NAMES[i], (struct timespec[2]){{1, 0}, {1, 0}}, 0);
        expect(way ? "build app --lld" : "build app", 0, NULL);
        cr_assert(!read_file(NAMES[0]) && read_file(NAMES[1]) && read_file(NAMES[2]));
    }
}

// The thread of `process` that has used a fifth of a second, as only an endless evaluation does; else 0.
static pid_t busy_thread(pid_t process) {
    pid_t busy = 0;
    DIR *threads = opendir(format("/proc/%d/task", process));
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        const char *times = read_file(format("/proc/%d/task/%d/schedstat", process, thread));
        if (thread != process && times && strtoull(times, NULL, 10) > 200000000) busy = thread;
    }
    if (threads) closedir(threads);
    return busy;
}

// Sanitizers leave this signal to the program.
static void crash(pid_t server) {
    WAIT_UNTIL(busy_thread(server));
    cr_assert_eq(tgkill(server, busy_thread(server), SIGTRAP), 0);
    WAIT_UNTIL(!is_running(server));
}

static const char CAUSE[] = "Trace/breakpoint trap, in the query static_value, for `Settled`";

Test(deaths, a_crash_names_its_query_and_item_and_leaves_a_log) {
    Process client = start_endless_request();
    for (int attempt = 0; attempt < 2; attempt++) {
        WAIT_UNTIL(requests_in_flight() == 1);
        crash(server_pid());
    }
    Result result = process_finish(client);
    cr_assert(result.status == 4 && strstr(result.errors, "compiler.invariant-failure") &&
                  strstr(result.errors, CAUSE) && strstr(result.errors, ".server/log"),
              "%s", result.errors);
    const char *log = read_file(".server/log");
    cr_assert(strstr(log, CAUSE) && strstr(log, "secd(+0x"), "%s", log);
    start_server();
}

Test(deaths, without_a_server_the_diagnostic_holds_the_log) {
    write_file("a.sec", ENDLESS_PROGRAM);
    Process client = secc_start("check a.sec --no-daemon --diagnostic-format json " ENDLESS_STEPS);
    const char *children = format("/proc/%d/task/%d/children", client.pid, client.pid);
    WAIT_UNTIL(*read_file(children));
    crash((pid_t)strtol(read_file(children), NULL, 10));
    Result result = process_finish(client);
    parse_json(result.errors);
    cr_assert(result.status == 4 && strstr(result.errors, CAUSE) && strstr(result.errors, "secd(+0x"), "%s",
              result.errors);
}
