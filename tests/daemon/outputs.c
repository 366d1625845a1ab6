// What build, run and emit leave behind, and what they must leave alone.
#include "scratch.h"

#include <stdlib.h>
#include <sys/stat.h>

SCRATCH_SUITE(outputs);

static int status_of(const char *program) {
    return process_finish(process_start(program, "")).status;
}

static unsigned mode_of(const char *path) {
    struct stat status;
    cr_assert_eq(stat(path, &status), 0, "%s", path);
    return status.st_mode & ACCESSPERMS;
}

Test(outputs, a_deleted_output_is_made_again_without_compiling) {
    write_file("é/tool.sec", program_returning("7"));
    cr_assert_gt(count_of("build é/tool.sec", 0, "functions_compiled"), 0);
    cr_assert_eq(unlink("é/tool"), 0);
    cr_assert_eq(count_of("build é/tool.sec", 0, "functions_compiled"), 0);
    cr_assert_eq(status_of("é/tool"), 7);
}

Test(outputs, a_failed_build_leaves_the_previous_output) {
    write_file("a.sec", program_returning("7"));
    expect("build a.sec -o out", 0, NULL);
    write_file("a.sec", program_returning("Unknown"));
    expect("build a.sec -o out", 3, "Unknown");
    cr_assert_eq(status_of("./out"), 7);
}

Test(outputs, each_caller_has_its_own_directory_umask_and_cache) {
    write_file("app/a.sec", program_returning("7"));
    write_file("app/bad.sec", program_returning("Unknown"));
    write_file("other/empty", "");
    umask(077);
    expect("build app/a.sec -o out", 0, NULL);
    expect("check app/bad.sec", 3, "--> app/bad.sec:3");
    cr_assert_eq(mode_of("out"), 0700);

    cr_assert_eq(chdir("other"), 0);
    umask(002);
    setenv("SECD_CACHE", "mine", true);
    expect("build ../app/a.sec -o out", 0, NULL);
    expect("check ../app/bad.sec", 3, "--> ../app/bad.sec:3");
    expect("run ../app/a.sec", 7, NULL);
    cr_assert_eq(mode_of("out"), 0775);
    cr_assert(access("mine/run", F_OK) == 0 && access("../.cache/run", F_OK) != 0);
}

Test(outputs, no_output_replaces_a_source) {
    const char *source = program_returning("0");
    write_file("real", source);
    write_file("b.sec", source);
    cr_assert(symlink("real", "a.sec") == 0 && symlink("b.sec", "alias") == 0);
    expect("build a.sec -o b.sec", 1, "source file");
    expect("build a.sec -o real", 1, "source file");
    expect("emit-ir a.sec -o alias", 1, "source file");
    expect("check a.sec --stats-file real", 1, "source file");
    write_file("app/.keep", "");
    cr_assert_eq(symlink("../real", "app/main.sec"), 0);
    expect("emit-ir app -o real", 1, "source file");
    expect("check app --depfile real", 1, "source file");
    expect("check app --stats-file real", 1, "source file");
    expect("build app -o out --trace real", 1, "source file");
    cr_assert_eq(symlink("real", "real.sec"), 0);
    expect("build real.sec", 1, "source file");
    cr_assert_str_eq(read_file("real"), source);
    cr_assert_str_eq(read_file("b.sec"), source);
}

Test(outputs, an_unusable_output_is_named) {
    write_file("a.sec", program_returning("0"));
    cr_assert(mkdir("a", ACCESSPERMS) == 0 && mkfifo("pipe", 0600) == 0);
    expect("build a.sec", 1, "cannot write `a`: it is a directory");
    expect("build a.sec -o pipe", 1, "not a regular file");
    cr_assert_eq(mkfifo("out.ll", 0600), 0);
    expect("build a.sec -o out --keep-llvm", 1, "`out.ll`: it is not a regular file");
    expect("build a.sec -o out --stats-file out", 1, "both name `out`");
    cr_assert_eq(status_of("./out"), 0);
    expect("build a.sec -o no/out", 1, "cannot write `no/out`: No such file");
    expect("emit-ir a.sec -o no/out", 1, "cannot write `no/out`: No such file");
}

Test(outputs, run_prints_and_exits_as_the_program_does) {
    write_file("a.sec",
               "module main\nimport \"fmt\"\nfn main() int {\n    discard fmt.Println(\"hi\")\n    return 42\n}\n");
    const char *requests[] = {"run a.sec -- --help", "run a.sec --profile release", "run a.sec --target linux-arm64"};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        Result result = secc(requests[i]);
        cr_assert(result.status == 42 && strcmp(result.output, "hi\n") == 0, "%s: %s", requests[i], result.errors);
    }
    cr_assert_null(read_file("a"));
}

Test(outputs, no_daemon_leaves_nothing_behind) {
    write_file("a.sec", program_returning("7"));
    write_file("bad.sec", program_returning("Unknown"));
    cr_assert_eq(mkdir("temporary", ACCESSPERMS), 0);
    setenv("TMPDIR", scratch_path("temporary"), true);
    expect("run a.sec --no-daemon", 7, NULL);
    expect("run bad.sec --no-daemon", 3, "Unknown");
    cr_assert(rmdir("temporary") == 0 && access(".cache", F_OK) != 0 && access(".server", F_OK) != 0);
}

Test(outputs, each_stage_goes_to_standard_output_or_a_file) {
    static const char *const STAGES[][2] = {
        {"emit-ir", "main"}, {"emit-sec-mlir", "sec."}, {"emit-mlir", "llvm.func"}, {"emit-llvm", "define "}};
    write_file("a.sec", program_returning("7"));
    for (size_t i = 0; i < sizeof STAGES / sizeof *STAGES; i++) {
        Result result = secc(format("%s a.sec", STAGES[i][0]));
        cr_assert(strstr(result.output, STAGES[i][1]), "%s: %s", STAGES[i][0], result.errors);
        expect_output(format("%s a.sec -o -", STAGES[i][0]), result.output);
        expect_output(format("%s a.sec -o stage.txt", STAGES[i][0]), "");
        cr_assert_str_eq(read_file("stage.txt"), result.output);
    }
}

Test(outputs, json_diagnostics_are_all_of_standard_error) {
    write_file("a.sec", program_returning("0"));
    Result result = secc("check a.sec --stats --diagnostic-format=json");
    cr_assert_eq(json_array_size(json_object_get(parse_json(result.errors), "occurrences")), 0);
    cr_assert(strstr(result.output, "queries executed"));
    expect("check a.sec --stats", 0, "queries executed");
}

Test(outputs, the_stages_can_be_kept_beside_the_output) {
    write_file("a.sec", program_returning("7"));
    expect("build a.sec -o out --keep-mlir --keep-llvm", 0, NULL);
    cr_assert_eq(status_of("./out"), 7);
    cr_assert(strstr(read_file("out.mlir"), "llvm.func"));
    cr_assert(strstr(read_file("out.ll"), "define "));
}

// AArch64's instruction selector remembers the place of a function's first instruction, if that has one.
// LLVM is not instrumented, so the sanitized server fills what it frees with a byte that LLVM takes for metadata.
Test(outputs, a_server_outlives_many_edits_for_arm64) {
    const char *options = getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", format("%s:max_free_fill_size=65536:free_fill_byte=6", options ? options : ""), true);
    pid_t server = 0;
    for (int edit = 0; edit < 20; edit++) {
        write_file(
            "a.sec",
            format("module main\nlet mut Count := 0\nfn main() int {\n    Count += %d\n    return Count\n}\n", edit));
        expect("run a.sec --target linux-arm64", edit, NULL);
        if (!server) server = server_pid();
        cr_assert_eq(server_pid(), server);
    }
}
