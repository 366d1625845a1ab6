#include "fixture.h"

#include <signal.h>

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-";

static void copies(Fixture *fixture) {
    static const unsigned SIZES[] = {0, 1, 7, 15, 16, 31, 32, 33, 53};
    Body *main = program_main(&fixture->program);
    TextBuffer expected = {.arena = &fixture->program.arena};
    IrReg buffer = body_slot(main, sizeof LETTERS, 1);
    IrReg letters = body_literal(main, text_of(LETTERS));
    for (size_t i = 0; i < COUNT_OF(SIZES) * 4; i++) {
        unsigned size = SIZES[i / 4];
        unsigned to = i & 1 ? 1 : 4;
        IrReg count = i & 2 ? body_constant(main, SCALAR_U8, size) : 0;
        char model[sizeof LETTERS];
        memcpy(model, LETTERS, sizeof model);
        ADD(main, IR_COPY, .a = buffer, .b = letters, .immediate = sizeof model - 1);
        memmove(model + to, model + 3, size);
        ADD(main, IR_COPY, .a = body_field(main, buffer, to), .b = body_field(main, buffer, 3), .c = count,
            .immediate = count ? 1 : size);
        body_print_bytes(main, buffer, body_word(main, sizeof model - 1));
        text_append(&expected, (Text){model, sizeof model - 1});
        memset(model + to, 0, size);
        ADD(main, IR_ZERO, .a = body_field(main, buffer, to), .c = count, .immediate = count ? 1 : size);
        body_print_bytes(main, buffer, body_word(main, sizeof model - 1));
        text_append(&expected, (Text){model, sizeof model - 1});
    }
    ADD(main, IR_RETURN);
    fixture_build(fixture);
    expect_outcome(fixture, fixture_run(fixture, 0), 0, text_finish(&expected));
}

Test(memory, copies_may_overlap_either_way_and_clearing_stays_within_its_bytes) {
    for_each_configuration(copies);
}

// main.View is a sequence of the last three of main.Text; main.Table holds the address of a function.
static void add_data(Program *program, CodeRelocation relocations[2], uint8_t view[16]) {
    uint64_t word = scalar_bits(program->word) / 8;
    view[program->platform->big_endian ? 2 * word - 1 : word] = 3;
    relocations[0] = (CodeRelocation){0, 2, TEXT("main.Text")};
    relocations[1] = (CodeRelocation){word, 0, TEXT("main.Next")};
    CodeData data[] = {
        {.name = TEXT("main.Text"), .size = 5, .alignment = 1, .bytes = {(const uint8_t *)"hello", 5}},
        {.name = TEXT("main.View"),
         .size = 2 * word,
         .alignment = 8,
         .bytes = {view, 2 * word},
         .relocations = {relocations, 1}},
        {.name = TEXT("main.Table"), .size = 2 * word, .alignment = 8, .relocations = {relocations + 1, 1}},
        {.name = TEXT("main.Zeros"), .size = 64 << 20, .alignment = 4096, .is_mutable = true},
    };
    for (size_t i = 0; i < COUNT_OF(data); i++) ARRAY_PUSH(&program->arena, &program->data, data[i]);
}

static void data_with_addresses(Fixture *fixture) {
    Program *program = &fixture->program;
    CodeRelocation relocations[2];
    uint8_t view[16] = {0};
    add_data(program, relocations, view);
    Body *main = program_main(program);
    IrReg element = VALUE(main, SCALAR_POINTER, IR_SEQUENCE_ELEMENT, .flags = IR_CHECKED,
                          .a = body_address(main, IR_STATIC, "main.View"), .b = body_word(main, 2), .immediate = 1);
    IrReg letter = VALUE(main, SCALAR_U8, IR_LOAD, .a = element);
    IrReg entry = body_field(main, body_address(main, IR_STATIC, "main.Table"), scalar_bits(program->word) / 8);
    IrReg function = VALUE(main, SCALAR_POINTER, IR_LOAD, .a = entry);
    body_print_value(main, body_call_pointer(main, function, SCALAR_U8, REGISTERS(letter)));
    body_print_value(
        main, VALUE(main, SCALAR_BOOL, IR_EQUAL, .a = function, .b = body_address(main, IR_FUNCTION, "main.Next")));
    IrReg zeros = body_address(main, IR_STATIC, "main.Zeros");
    body_print_value(main, VALUE(main, SCALAR_U8, IR_CONVERT, .a = zeros));
    IrReg odd = body_field(main, zeros, (64 << 20) - 7);
    ADD(main, IR_STORE, .flags = IR_UNALIGNED | IR_VOLATILE, .a = odd,
        .b = body_constant(main, SCALAR_U32, 0x41424241));
    body_print_bytes(main, odd, body_word(main, 5));
    ADD(main, IR_RETURN);
    Body *next = program_function(program, "main.Next", SCALAR_U8);
    ADD(next, IR_RETURN, .a = VALUE(next, SCALAR_U8, IR_ADD, .a = body_parameter(next, SCALAR_U8), .b = 1));

    fixture_build(fixture);
    expect_outcome(fixture, fixture_run(fixture, 0), 0, TEXT("\xDE\1\0ABBA\0"));
    cr_expect_lt(fixture_read_output(fixture).size, 1 << 20);

    CodeProgram finished = program_finish(program);
    LowerResult emitted = lower_emit(fixture->backend, &finished, &fixture->options, EMIT_LLVM, &program->arena);
    expect_contains(emitted.text, "c\"hello\"");
    expect_contains(emitted.text, "zeroinitializer, ptr @main.Next }>");
}

Test(memory, data_holds_the_addresses_of_data_and_functions) {
    for_each_configuration(data_with_addresses);
}

// Without probes, only the top of the frame would be touched, and the program would end well.
Test(memory, a_frame_larger_than_the_stack_faults_at_once) {
    Fixture fixture;
    fixture_begin(&fixture);
    Body *main = program_main(&fixture.program);
    IrReg top = body_field(main, body_slot(main, 1 << 30, 16), (1 << 30) - 1);
    ADD(main, IR_STORE, .a = top, .b = body_constant(main, SCALAR_U8, 1));
    ADD(main, IR_RETURN);
    fixture_build(&fixture);
    const char *limited[] = {"/usr/bin/prlimit", "--stack=8388608", fixture.output, NULL};
    cr_expect_eq(process_finish(process_start(limited), &fixture.program.arena).status, 128 + SIGSEGV);
    fixture_end(&fixture);
}
