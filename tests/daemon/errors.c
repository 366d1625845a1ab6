// Bad input gets a clear error and the documented status, and the same server then answers a good request.
#include "scratch.h"

#include <sys/stat.h>

SCRATCH_SUITE(errors);

static void expect_error(const char *arguments, int status, const char *mention) {
    write_file("good.sec", program_returning("0"));
    expect("check good.sec", 0, NULL);
    pid_t server = server_pid();
    expect(arguments, status, mention);
    expect(format("%s --no-daemon", arguments), status, secc(arguments).errors);

    json_t *document = parse_json(secc(format("%s --diagnostic-format json", arguments)).errors);
    cr_assert_gt(json_array_size(json_object_get(document, "occurrences")), 0);
    expect_output("eval good.sec 6*7", "42\n");
    cr_assert_eq(server_pid(), server);
}

Test(errors, a_missing_file) {
    expect_error("check god.sec", 1,
                 "cannot read `god.sec`: No such file or directory\n  = help: did you mean `good.sec`?");
}

Test(errors, invalid_utf8) {
    write_file("bad.sec", "module main\n// caf\xE9\n");
    expect_error("check bad.sec", 2, "bad.sec:2:7");
}

Test(errors, a_syntax_error) {
    write_file("bad.sec", program_returning("1 + )"));
    expect_error("build bad.sec", 2, "bad.sec:3:16");
    cr_assert_null(read_file("bad"));
}

Test(errors, an_endless_evaluation) {
    write_file("bad.sec", ENDLESS_PROGRAM);
    expect_error("check bad.sec --cte-steps 100000", 3, "--cte-steps");
}

Test(errors, an_unknown_option) {
    expect_error("check good.sec --stast", 1, "did you mean `--stats`?");
}

Test(errors, an_input_that_is_no_source) {
    write_file("notes.txt", "");
    expect_error("check notes.txt", 1, "neither a .sec file nor a directory");
    expect_error("check", 1, "needs an input");
}

Test(errors, a_pipe_or_a_huge_file_is_not_read) {
    write_file("pipe/main.sec", program_returning("0"));
    cr_assert_eq(mkfifo("pipe/other.sec", 0600), 0);
    expect_error("check pipe/other.sec", 1, "not a regular file");
    expect_error("check pipe", 1, "other.sec");
    write_file("huge/main.sec", "");
    cr_assert_eq(truncate("huge/main.sec", 257 << 20), 0);
    expect_error("check huge/main.sec", 1, "larger than 256 MiB");
    expect_error("check huge", 1, "main.sec");
}

Test(errors, statistics_are_written_for_a_failed_request) {
    write_file("bad.sec", program_returning("true"));
    cr_assert_gt(count_of("check bad.sec", 3, "bodies_checked"), 0);
    cr_assert_eq(count_of("check missing.sec", 1, "queries_executed"), 0);
    cr_assert_eq(count_of("check bad.sec --bogus", 1, "queries_executed"), 0);
}
