#include "fixture.h"

#include <signal.h>

typedef struct {
    IrOp op;
    Scalar scalar;
    int64_t left;
    Scalar right_scalar;
    int64_t right;
    PanicReason reason;
} Failure;

// For IR_ELEMENT the operands are the length and the index.
static const Failure FAILURES[] = {
    {IR_ADD, SCALAR_I8, 127, SCALAR_I8, 1, PANIC_ARITHMETIC_OVERFLOW},
    {IR_ADD, SCALAR_U256, -1, SCALAR_U256, 1, PANIC_ARITHMETIC_OVERFLOW},
    {IR_SUBTRACT, SCALAR_U32, 0, SCALAR_U32, 1, PANIC_ARITHMETIC_OVERFLOW},
    {IR_MULTIPLY, SCALAR_I64, INT64_MIN, SCALAR_I64, -1, PANIC_ARITHMETIC_OVERFLOW},
    {IR_NEGATE, SCALAR_I16, INT16_MIN, SCALAR_I16, 0, PANIC_ARITHMETIC_OVERFLOW},
    {IR_DIVIDE, SCALAR_U128, 1, SCALAR_U128, 0, PANIC_DIVISION_BY_ZERO},
    {IR_DIVIDE, SCALAR_I32, INT32_MIN, SCALAR_I32, -1, PANIC_ARITHMETIC_OVERFLOW},
    {IR_REMAINDER, SCALAR_I8, 1, SCALAR_I8, 0, PANIC_DIVISION_BY_ZERO},
    {IR_REMAINDER, SCALAR_I64, INT64_MIN, SCALAR_I64, -1, PANIC_ARITHMETIC_OVERFLOW},
    {IR_SHIFT_LEFT, SCALAR_U8, 1, SCALAR_U64, 256, PANIC_INVALID_SHIFT},
    {IR_SHIFT_LEFT, SCALAR_I32, 1, SCALAR_U8, 31, PANIC_ARITHMETIC_OVERFLOW},
    {IR_SHIFT_RIGHT, SCALAR_I32, 1, SCALAR_I32, 32, PANIC_INVALID_SHIFT},
    {IR_SHIFT_RIGHT, SCALAR_U256, 1, SCALAR_I8, -1, PANIC_INVALID_SHIFT},
    {IR_ELEMENT, SCALAR_U32, 4, SCALAR_U8, 4, PANIC_BOUNDS_FAILURE},
    {IR_ELEMENT, SCALAR_U32, 300, SCALAR_I8, -1, PANIC_BOUNDS_FAILURE},
    {IR_ELEMENT, SCALAR_U32, 4, SCALAR_U64, 1LL << 32, PANIC_BOUNDS_FAILURE},
    {IR_ELEMENT, SCALAR_I32, -1, SCALAR_I32, 0, PANIC_BOUNDS_FAILURE},
    {IR_SEQUENCE_ELEMENT, SCALAR_U32, 4, SCALAR_I128, 4, PANIC_BOUNDS_FAILURE},
    {IR_PANIC, SCALAR_U8, 0, SCALAR_U8, 0, PANIC_ASSERTION_FAILED},
};

static void add_failure(Body *body, const Failure *failure) {
    IrReg left = body_constant(body, failure->scalar, failure->left);
    IrReg right = body_constant(body, failure->right_scalar, failure->right);
    IrReg memory = body_slot(body, 16, 8);
    Scalar word = body->program->word;
    ADD(body, IR_STORE, .a = body_field(body, memory, scalar_bits(word) / 8),
        .b = body_word(body, failure->left & 0xFF));
    body->position = (CodePosition){3, 17};
    if (failure->op == IR_PANIC) {
        body_panic(body, failure->reason, "it broke");
        return;
    }
    if (failure->op == IR_ELEMENT || failure->op == IR_SEQUENCE_ELEMENT) {
        VALUE(body, SCALAR_POINTER, failure->op, .flags = IR_CHECKED, .a = memory, .b = right,
              .c = failure->op == IR_ELEMENT ? left : 0, .immediate = 4);
    } else {
        VALUE(body, failure->scalar, failure->op, .flags = IR_CHECKED, .a = left,
              .b = failure->op == IR_NEGATE ? 0 : right);
    }
    ADD(body, IR_RETURN);
}

// The program calls the function whose number is that of its arguments.
static void add_dispatcher(Program *program, Body *const *bodies, size_t count) {
    Body *main = program_main(program);
    IrReg arguments = VALUE(main, program->word, IR_LOAD, .a = 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t chosen = body_new_label(main);
        uint32_t next = body_new_label(main);
        IrReg matches = VALUE(main, SCALAR_BOOL, IR_EQUAL, .a = arguments, .b = body_word(main, (int64_t)i + 1));
        ADD(main, IR_BRANCH, .a = matches, .b = chosen, .c = next);
        ADD(main, IR_LABEL, .a = chosen);
        body_call(main, bodies[i]->name.bytes, SCALAR_NONE, NO_REGISTERS);
        ADD(main, IR_RETURN);
        ADD(main, IR_LABEL, .a = next);
    }
    ADD(main, IR_RETURN);
}

static void expect_panic(Fixture *fixture, const Body *body, size_t number) {
    const Failure *failure = &FAILURES[number];
    Text expected = text_format(&fixture->program.arena, "%s %s %s%c%c%c", body->path, body->name.bytes,
                                failure->op == IR_PANIC ? "it broke" : "", failure->reason, body->first_line + 3, 17);
    expect_outcome(fixture, fixture_run(fixture, number), PANIC_STATUS, expected);
}

static void each_panic(Fixture *fixture) {
    Program *program = &fixture->program;
    Body *bodies[COUNT_OF(FAILURES)];
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) {
        bodies[i] = program_function(program, text_format(&program->arena, "checks.Fail%zu", i).bytes, SCALAR_NONE);
        bodies[i]->path = "thé \"checks\"/all.sec";
        bodies[i]->first_line = 10 + 5 * (uint32_t)i;
        add_failure(bodies[i], &FAILURES[i]);
    }
    add_dispatcher(program, bodies, COUNT_OF(bodies));
    fixture_build(fixture);
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) expect_panic(fixture, bodies[i], i);

    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) bodies[i]->first_line += 100;
    cr_expect_eq(fixture_build(fixture).functions_compiled, 0);
    expect_panic(fixture, bodies[2], 2);
}

Test(panics, each_reports_its_reason_and_place_even_after_a_move) {
    for_each_configuration(each_panic);
}

Test(panics, an_invalid_block_traps) {
    Fixture fixture;
    fixture_begin(&fixture);
    ADD(program_main(&fixture.program), IR_INVALID);
    fixture_build(&fixture);
    int status = fixture_run(&fixture, 0).status;
    cr_expect(status == 128 + SIGILL || status == 128 + SIGTRAP, "%d", status);
    fixture_end(&fixture);
}
