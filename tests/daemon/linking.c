// Programs that use C: what they are linked with, and what a failed link says.
#include "scratch.h"

#include <elf.h>
#include <glob.h>
#include <stdio.h>

SCRATCH_SUITE(linking);

static const char CALLS_GAUGE[] = "module main\n"
                                  "extern \"C\" fn gauge() c::int\n"
                                  "extern \"C\" fn offset() c::int { return 10 }\n"
                                  "fn main() int { return int(gauge()) }\n";

static void run_tool(const char *tool, const char *arguments) {
    Result result = process_finish(process_start(format("/usr/bin/%s", tool), arguments));
    cr_assert_eq(result.status, 0, "%s", result.errors);
}

static void compile_gauge(int value, const char *options) {
    write_file("gauge.c", format("int offset(void);\nint gauge(void) { return offset() + %d; }\n", value));
    run_tool("clang-22", format("gauge.c %s", options));
}

static bool has_interpreter(const char *path) {
    FILE *file = fopen(path, "rb");
    Elf64_Ehdr header;
    cr_assert(file && fread(&header, sizeof header, 1, file) == 1 && fseek(file, (long)header.e_phoff, SEEK_SET) == 0);
    bool found = false;
    for (Elf64_Phdr segment; header.e_phnum-- && fread(&segment, sizeof segment, 1, file) == 1;)
        found |= segment.p_type == PT_INTERP;
    fclose(file);
    return found;
}

Test(linking, only_a_live_foreign_call_brings_the_c_library) {
    const char *source = "module main\nextern \"C\" fn abs(value: c::int) c::int\n"
                         "fn Magnitude() int { return int(abs(-7)) }\nfn main() int { return %s }\n";
    const char *const results[] = {"7", "Magnitude()", "7"};
    for (int i = 0; i < 3; i++) {
        write_file("a.sec", format(source, results[i]));
        expect("build a.sec", 0, NULL);
        cr_assert_eq(has_interpreter("a"), i == 1);
        cr_assert_eq(process_finish(process_start("./a", "")).status, 7);
    }
}

Test(linking, optimisation_never_hides_a_missing_symbol) {
    const char *source = "module main\nextern \"C\" fn %s() c::int\nfn Off() bool { return false }\n"
                         "fn main() int {\n    if Off() { return int(%s()) }\n    return 6\n}\n";
    const char *const options[] = {"--profile debug", "--profile release-safe", "--profile release-safe --no-fold"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        write_file("a.sec", format(source, "gauge", "gauge"));
        expect(format("build a.sec %s", options[i]), 1, "undefined symbol `gauge`");
        write_file("a.sec", format(source, "rand", "rand"));
        expect(format("run a.sec %s", options[i]), 6, NULL);
    }
}

Test(linking, a_changed_object_is_linked_again_without_compiling) {
    write_file("a.sec", CALLS_GAUGE);
    compile_gauge(1, "-c");
    expect("run a.sec --link gauge.o", 11, NULL);
    compile_gauge(2, "-c");
    cr_assert_eq(count_of("run a.sec --link gauge.o", 12, "functions_compiled"), 0);
    expect("run a.sec", 1, "undefined symbol `gauge`");
}

Test(linking, runs_with_different_objects_do_not_share_a_program) {
    write_file("a.sec", CALLS_GAUGE);
    compile_gauge(1, "-c -o one.o");
    compile_gauge(2, "-c -o two.o");
    expect("run a.sec --link one.o", 11, NULL);
    expect("run a.sec --link two.o", 12, NULL);
    glob_t programs;
    cr_assert(glob(".cache/run/*", 0, NULL, &programs) == 0 && programs.gl_pathc == 2);
    globfree(&programs);
}

Test(linking, archives_shared_libraries_and_names_can_be_given) {
    write_file("a.sec", CALLS_GAUGE);
    compile_gauge(3, "-c");
    run_tool("ar", "rc libgauge.a gauge.o");
    expect("run a.sec --link m --link libgauge.a", 13, NULL);
    compile_gauge(4, "-shared -fPIC -o libgauge.so");
    expect("run a.sec --link libgauge.so --profile release-safe", 14, NULL);
}

Test(linking, what_cannot_be_linked_is_named) {
    write_file("a.sec", CALLS_GAUGE);
    expect("build a.sec", 1, "undefined symbol `gauge`");
    expect("build a.sec --link absent.o", 1, "cannot read `absent.o`");
    expect("build a.sec --link no-such-library", 1, "no library is called `no-such-library`");
    expect("build a.sec --link=", 1, "`--link` needs");
    write_file("text.o", "not an object\n");
    expect("build a.sec --link text.o", 1, "text.o");
    expect("build a.sec --link text.o -o text.o", 1, "will not write to `text.o`");
    cr_assert_null(read_file("a"));
}

Test(linking, bad_assembly_follows_its_line_and_leaves_the_server_running) {
    const char *source = "module main\n%sfn main() int {\n    unsafe { asm \"%s\" }\n    return 5\n}\n";
    write_file("a.sec", format(source, "", "frobnicate"));
    expect("build a.sec", 3, "a.sec:3:18");
    pid_t server = server_pid();
    write_file("a.sec", format(source, "\n", "frobnicate"));
    expect("build a.sec", 3, "a.sec:4:18");
    write_file("a.sec", format(source, "", ".section .data"));
    expect("build a.sec", 4, "`.section`");
    write_file("a.sec", format(source, "", "nop"));
    expect("run a.sec", 5, NULL);
    cr_assert_eq(server_pid(), server);
}
