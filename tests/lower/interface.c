// Names, debug information, the stages as text, and what a caller is told when a build cannot be done.
#include "fixture.h"
#include "lower/link/output.h"

#include <criterion/redirect.h>
#include <pthread.h>
#include <unistd.h>

static void odd_names(Fixture *fixture) {
    static const char *const NAMES[] = {
        "main.Show(int,bool)",
        "géo métrie.Größe[list[int]]",
        "main.\"quoted\\\"",
        "main.a@b",
        "main.a%40b",
        "main.a\nb",
        "llvm.trap",
        "_start",
        "%._start",
        "memmove",
        "fmod",
        "%origin.0",
        "%pool.0",
        ".Ltmp0",
        "$d.0",
        "\1x.y",
        "",
    };
    Program *program = &fixture->program;
    TextBuffer expected = {.arena = &program->arena};
    Body *main = program_main(program);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        body_call(main, NAMES[i], SCALAR_NONE, NO_REGISTERS);
        Body *body = program_function(program, NAMES[i], SCALAR_NONE);
        body_print_text(body, NAMES[i]);
        ADD(body, IR_RETURN);
        text_append(&expected, text_of(NAMES[i]));
    }
    ADD(main, IR_RETURN);
    fixture_build(fixture);
    expect_outcome(fixture, fixture_run(fixture, 0), 0, text_finish(&expected));
}

Test(interface, any_text_is_a_name) {
    for_each_configuration(odd_names);
}

// geometry.Area has a checked multiplication in its second line, and prints in its third. Main calls it in its third.
static Body *add_area_program(Program *program) {
    Body *area = program_function(program, "geometry.Area", SCALAR_NONE);
    area->path = "géo metry/area.sec";
    area->first_line = 20;
    IrReg side = body_parameter(area, SCALAR_I32);
    area->position.line = 1;
    IrReg square = VALUE(area, SCALAR_I32, IR_MULTIPLY, .flags = IR_CHECKED, .a = side, .b = side);
    area->position.line = 2;
    body_print_value(area, square);
    ADD(area, IR_RETURN);
    Body *main = program_main(program);
    main->position.line = 2;
    body_call(main, "geometry.Area", SCALAR_NONE, REGISTERS(body_constant(main, SCALAR_I32, 6)));
    main->position.line = 3;
    ADD(main, IR_RETURN);
    return area;
}

Test(interface, gdb_follows_the_lines_of_a_moved_function) {
    if (access("/usr/bin/gdb", X_OK) != 0) cr_skip_test("gdb is missing");
    Fixture fixture;
    fixture_begin(&fixture);
    Body *area = add_area_program(&fixture.program);
    fixture_build(&fixture);
    area->first_line = 500;
    cr_expect_eq(fixture_build(&fixture).functions_compiled, 0);
    // clang-format off
    const char *session[] = {
        "/usr/bin/gdb", "-nx", "-batch",
        "-ex", "set startup-with-shell off",
        "-ex", "break main.sec:3", "-ex", "break runtime.Write", "-ex", "run",
        "-ex", "step", "-ex", "next", "-ex", "backtrace", "-ex", "info source", "-ex", "continue",
        fixture.output, NULL,
    };
    // clang-format on
    Text said = process_finish(process_start(session), &fixture.program.arena).output;
    expect_contains(said, "Breakpoint 1, main.main () at main.sec:3\n");
    expect_contains(said, "metry/area.sec:501\n");
    expect_contains(said, "#0  geometry.Area () at ");
    expect_contains(said, "metry/area.sec:502\n");
    expect_contains(said, " in main.main () at main.sec:3\n");
    expect_contains(said, "Compilation directory is /workspace\n");
    expect_contains(said, "Breakpoint 2, runtime.Write () at runtime.sec:1\n");
    fixture_end(&fixture);
}

Test(interface, inlined_code_has_its_own_lines_and_its_callers_name) {
    if (access("/usr/bin/gdb", X_OK) != 0) cr_skip_test("gdb is missing");
    Fixture fixture;
    fixture_begin_for(&fixture, platform_host(), true);
    add_area_program(&fixture.program);
    fixture_build(&fixture);
    const char *session[] = {"/usr/bin/gdb",         "-nx",          "-batch", "-ex", "info line area.sec:22", "-ex",
                             "info functions Start", fixture.output, NULL};
    Text said = process_finish(process_start(session), &fixture.program.arena).output;
    expect_contains(said, "area.sec\" starts at address");
    expect_contains(said, "1:\tvoid runtime.Start();");
    fixture_end(&fixture);
}

Test(interface, without_debug_information_the_output_names_no_root) {
    Fixture fixture;
    fixture_begin(&fixture);
    add_area_program(&fixture.program);
    fixture_build(&fixture);
    cr_expect(text_contains(fixture_read_output(&fixture), "/workspace"));
    fixture.options.debug_information = false;
    fixture_build(&fixture);
    cr_expect_not(text_contains(fixture_read_output(&fixture), "/workspace"));
    fixture_end(&fixture);
}

static Text emit(Fixture *fixture, EmitStage stage) {
    CodeProgram program = program_finish(&fixture->program);
    LowerResult result = lower_emit(fixture->backend, &program, &fixture->options, stage, &fixture->program.arena);
    cr_assert_eq(result.status, LOWER_OK, "%.*s", TEXT_ARG(result.text));
    return result.text;
}

Test(interface, each_stage_is_shown_as_text) {
    Fixture fixture;
    fixture_begin(&fixture);
    add_area_program(&fixture.program);
    Text sec = emit(&fixture, EMIT_SEC_MLIR);
    expect_contains(sec, "llvm.func @geometry.Area(%arg0: i32)");
    expect_contains(sec, "\"sec.multiply\"(%arg0, %arg0) {signed = true}");
    Text mlir = emit(&fixture, EMIT_MLIR);
    cr_expect_not(text_contains(mlir, "\"sec."));
    expect_contains(mlir, "llvm.intr.smul.with.overflow");
    expect_contains(mlir, "llvm.call @runtime.Panic(");
    expect_contains(emit(&fixture, EMIT_LLVM), "call void @geometry.Area(i32 6)");
    fixture.options.optimize = true;
    expect_contains(emit(&fixture, EMIT_LLVM), "store i32 36");
    fixture_end(&fixture);
}

Test(interface, unreachable_blocks_are_left_out_and_the_first_may_be_a_loop) {
    Fixture fixture;
    fixture_begin(&fixture);
    Body *count = program_function(&fixture.program, "main.Count", SCALAR_NONE);
    IrReg digit = body_parameter(count, SCALAR_U8);
    count->registers.items[digit].kind = REGISTER_VARIABLE;
    uint32_t dead = body_new_label(count);
    uint32_t done = body_new_label(count);
    body_print_value(count, digit);
    ADD(count, IR_ADD, .r = digit, .a = digit, .b = body_constant(count, SCALAR_U8, 1));
    IrReg more = VALUE(count, SCALAR_BOOL, IR_LESS, .a = digit, .b = body_constant(count, SCALAR_U8, '4'));
    ADD(count, IR_BRANCH, .a = more, .b = 0, .c = done);
    ADD(count, IR_LABEL, .a = dead);
    body_call(count, "main.Absent", SCALAR_NONE, NO_REGISTERS);
    ADD(count, IR_JUMP, .a = done);
    ADD(count, IR_LABEL, .a = done);
    ADD(count, IR_RETURN);
    Body *main = program_main(&fixture.program);
    body_call(main, "main.Count", SCALAR_NONE, REGISTERS(body_constant(main, SCALAR_U8, '1')));
    ADD(main, IR_RETURN);
    fixture_build(&fixture);
    expect_outcome(&fixture, fixture_run(&fixture, 0), 0, TEXT("123"));
    fixture_end(&fixture);
}

static void expect_failure(Fixture *fixture, LowerStatus status, const char *part) {
    LowerResult result = fixture_try_build(fixture);
    cr_expect_eq(result.status, status, "%.*s", TEXT_ARG(result.text));
    expect_contains(result.text, part);
}

Test(interface, malformed_ir_is_reported_and_the_next_build_works, .init = cr_redirect_stderr) {
    Fixture fixture;
    fixture_begin(&fixture);
    add_area_program(&fixture.program);
    Body *mixed = program_function(&fixture.program, "main.Mixed", SCALAR_I8);
    ADD(mixed, IR_RETURN, .a = body_constant(mixed, SCALAR_I16, 1));
    expect_failure(&fixture, LOWER_BROKEN, "in code generation, for `main.Mixed`");
    mixed->is_removed = true;

    Body *early = program_function(&fixture.program, "main.Early", SCALAR_BOOL);
    IrReg condition = body_parameter(early, SCALAR_BOOL);
    uint32_t sometimes = body_new_label(early);
    uint32_t always = body_new_label(early);
    ADD(early, IR_BRANCH, .a = condition, .b = sometimes, .c = always);
    ADD(early, IR_LABEL, .a = sometimes);
    IrReg value = VALUE(early, SCALAR_BOOL, IR_NOT, .a = condition);
    ADD(early, IR_JUMP, .a = always);
    ADD(early, IR_LABEL, .a = always);
    ADD(early, IR_RETURN, .a = value);
    expect_failure(&fixture, LOWER_BROKEN, "does not dominate");
    early->is_removed = true;

    fixture_build(&fixture);
    cr_expect_eq(fixture_run(&fixture, 0).status, 0);
    cr_expect_stderr_eq_str("");
    fixture_end(&fixture);
}

Test(interface, an_output_that_cannot_be_written_is_explained) {
    Fixture fixture;
    fixture_begin(&fixture);
    add_area_program(&fixture.program);
    fixture.output = fixture.directory;
    expect_failure(&fixture, LOWER_UNWRITABLE, "is not a regular file");
    fixture.output = text_format(&fixture.program.arena, "%s/absent/program", fixture.directory).bytes;
    expect_failure(&fixture, LOWER_UNWRITABLE, "absent/program`: No such file or directory");
    fixture_end(&fixture);
}

static void *build_on_a_thread(void *fixture) {
    fixture_build(fixture);
    return NULL;
}

// The linker would hold a copy of the writer's descriptor, and the other program would then fail to start.
Test(interface, no_linker_starts_while_another_build_writes_its_executable) {
    enum { AMPLE_MICROSECONDS = 1000000 };
    Fixture fixture;
    fixture_begin(&fixture);
    fixture.options.always_uses_lld = true;
    add_area_program(&fixture.program);
    fixture_build(&fixture);
    cr_assert_eq(unlink(fixture.output), 0);

    output_begin_writing();
    pthread_t builder;
    cr_assert_eq(pthread_create(&builder, NULL, build_on_a_thread, &fixture), 0);
    usleep(AMPLE_MICROSECONDS);
    bool has_linked = access(fixture.output, F_OK) == 0;
    output_end_writing();
    pthread_join(builder, NULL);

    cr_assert_not(has_linked);
    cr_assert_eq(access(fixture.output, X_OK), 0);
    fixture_end(&fixture);
}
