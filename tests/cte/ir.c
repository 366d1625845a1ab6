// The verifier and the printer of the IR that the evaluator is given.
#include "core/model/ir_print.h"
#include "core/model/ir_verify.h"
#include "suite.h"

static Function *example(World *world) {
    Function *function = new_function(world, SCALAR_I32);
    IrReg n = parameter(function, SCALAR_I32);
    uint32_t otherwise = only_if(function, with_constant(function, IR_LESS, n, (uint64_t)-2));
    with_text(function, SCALAR_NONE, (IrInstruction){.op = IR_PANIC, .detail = PANIC_EXPLICIT}, "a \"b\"\n");
    place(function, otherwise);
    store(function, slot(function, U32_TYPE), n);
    IrReg square = EMIT(function, SCALAR_I32, IR_MULTIPLY, .flags = IR_WRAPPING, .a = n, .b = n);
    leave(function, CALL(function, function, square));
    return function;
}

Test(ir, prints_one_instruction_a_line) {
    WITH_WORLD;
    TextBuffer buffer = {.arena = &world->arena};
    ir_print(&buffer, TEXT("Example"), ir_of(example(world)), (IrNames){0});
    cr_assert_str_eq(text_finish(&buffer).bytes, "fn Example(%1: i32) i32 {\n"
                                                 "L0:\n"
                                                 "    %3: bool = less %1, -2\n"
                                                 "    branch %3, L1, L2\n"
                                                 "L1:\n"
                                                 "    panic ExplicitPanic, \"a \\22b\\22\\0A\"\n"
                                                 "L2:\n"
                                                 "    reserve &4, #10\n"
                                                 "    store &4, %1: i32\n"
                                                 "    %5: i32 = multiply.wrapping %1, %1\n"
                                                 "    %6: i32 = call @1(%5)\n"
                                                 "    return %6\n"
                                                 "}\n");
}

#define EXPECT_FAULT(damage, words)                                                                                    \
    do {                                                                                                               \
        Function *function = example(world);                                                                           \
        function->damage;                                                                                              \
        Text fault = ir_verify(&world->arena, ir_of(function), false);                                                 \
        cr_assert(strstr(fault.bytes, words), "'%s' does not say '%s'", fault.bytes, words);                           \
    } while (0)

Test(ir, each_kind_of_fault_is_found) {
    WITH_WORLD;
    cr_assert_eq(ir_verify(&world->arena, ir_of(example(world)), true).size, 0);
    EXPECT_FAULT(registers.items[2].bits = 0xFFFFFFFE, "register 2: a constant is not extended");
    EXPECT_FAULT(registers.items[2].scalar = SCALAR_I64, "instruction 1 (less): the operands differ");
    EXPECT_FAULT(code.items[1].a = 5, "read before it is written");
    EXPECT_FAULT(code.items[1].a = 99, "no register");
    EXPECT_FAULT(code.items[2].a = 1, "not a bool");
    EXPECT_FAULT(code.items[2].c = 3, "no block");
    EXPECT_FAULT(code.items[4].c = 99, "outside the pool");
    EXPECT_FAULT(code.items[5].a = 1, "two blocks");
    EXPECT_FAULT(code.items[6].a = 1, "not a slot");
    EXPECT_FAULT(code.items[7].a = 1, "not a pointer");
    EXPECT_FAULT(code.items[8].r = 1, "written twice");
    EXPECT_FAULT(code.items[8].r = 2, "a constant or a slot is written");
    EXPECT_FAULT(code.items[9].b = 2, "outside the list");
    EXPECT_FAULT(code.items[10].a = 0, "result type");
    EXPECT_FAULT(code.count--, "no terminator");
}

Test(ir, residual_code_has_no_abstract_operations) {
    WITH_WORLD;
    Function *function = new_function(world, SCALAR_POINTER);
    leave(function, allocate(function, U8_TYPE, 1));
    cr_assert_eq(ir_verify(&world->arena, ir_of(function), false).size, 0);
    cr_assert(strstr(ir_verify(&world->arena, ir_of(function), true).bytes, "residual"));
}
