// Calls, failures and their frames, and budgets.
#include "suite.h"

static Function *fibonacci(World *world) {
    Function *fib = new_function(world, SCALAR_U64);
    IrReg n = parameter(fib, SCALAR_U64);
    uint32_t recurse = only_if(fib, with_constant(fib, IR_LESS, n, 2));
    leave(fib, n);
    place(fib, recurse);
    IrReg first = CALL(fib, fib, with_constant(fib, IR_SUBTRACT, n, 1));
    leave(fib, binary(fib, IR_ADD, first, CALL(fib, fib, with_constant(fib, IR_SUBTRACT, n, 2))));
    return fib;
}

static Function *calling(const Function *callee, uint64_t argument) {
    Function *root = new_root(callee->world, U64_TYPE);
    give(root, CALL(root, callee, u64(root, argument)));
    return root;
}

static void expect_over(Function *root, Budget budget) {
    cr_assert_eq(expect_failure(root, CTE_OVER_BUDGET, "").budget, budget);
}

Test(calls, recursion_costs_a_step_for_each_call) {
    WITH_WORLD;
    Function *root = calling(fibonacci(world), 20);
    cr_assert_eq(evaluate_number(root), 6765);
    cr_assert_eq(evaluate(root).steps, 1 + 21891);
}

Test(calls, an_argument_survives_the_calls_that_compute_later_ones) {
    WITH_WORLD;
    Function *subtract = new_function(world, SCALAR_U64);
    IrReg left = parameter(subtract, SCALAR_U64);
    leave(subtract, binary(subtract, IR_SUBTRACT, left, parameter(subtract, SCALAR_U64)));
    Function *root = new_root(world, U64_TYPE);
    IrReg first = CALL(root, subtract, u64(root, 100), u64(root, 1));
    give(root, CALL(root, subtract, first, CALL(root, subtract, u64(root, 10), u64(root, 3))));
    cr_assert_eq(evaluate_number(root), 92);
}

Test(calls, one_site_calls_whichever_function_its_pointer_names) {
    WITH_WORLD;
    Function *fib = fibonacci(world);
    Function *triple = new_function(world, SCALAR_U64);
    leave(triple, with_constant(triple, IR_MULTIPLY, parameter(triple, SCALAR_U64), 3));
    Function *root = new_root(world, U64_TYPE);
    IrReg value = variable(root, u64(root, 6));
    IrReg pointer = variable(root, address_of(root, IR_FUNCTION, fib));
    Loop loop = begin_repeat(root, 3);
    assign(root, value, call(root, fib, pointer, (IrReg[]){value, 0}));
    assign(root, pointer, address_of(root, IR_FUNCTION, triple));
    end_repeat(root, loop);
    give(root, value);
    cr_assert_eq(evaluate_number(root), 8 * 3 * 3);
}

Test(calls, a_bad_function_pointer_fails) {
    WITH_WORLD;
    Function *fib = fibonacci(world);
    const char *const WORDS[] = {"null", "not a function", "another type", "target address"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        Function *root = new_root(world, U64_TYPE);
        IrReg pointers[] = {constant(root, SCALAR_POINTER, 0), RESULT, address_of(root, IR_FUNCTION, root),
                            convert(root, SCALAR_POINTER, u64(root, 64))};
        give(root, call(root, fib, pointers[i], (IrReg[]){u64(root, 1), 0}));
        expect_failure(root, i == 3 ? CTE_FORBIDDEN : CTE_BAD_ACCESS, WORDS[i]);
    }
}

// Calls itself down to 0, and there panics.
static Function *countdown(World *world) {
    Function *down = new_function(world, SCALAR_U64);
    IrReg n = parameter(down, SCALAR_U64);
    uint32_t recurse = only_if(down, with_constant(down, IR_EQUAL, n, 0));
    with_text(down, SCALAR_NONE, (IrInstruction){.op = IR_PANIC, .detail = PANIC_EXPLICIT}, "lift-off");
    place(down, recurse);
    leave(down, CALL(down, down, with_constant(down, IR_SUBTRACT, n, 1)));
    return down;
}

Test(failures, a_panic_gives_its_message_and_each_call_with_its_arguments) {
    WITH_WORLD;
    Function *down = countdown(world);
    Function *root = calling(down, 1);
    CteResult result = expect_failure(root, CTE_PANIC, "lift-off");
    cr_assert_eq(result.reason, PANIC_EXPLICIT);
    cr_assert_eq(result.frames.count, 3);
    const CteFrame *frames = result.frames.items;
    cr_assert(frames[0].function.hash == root->id.hash && root->code.items[frames[0].node].op == IR_CALL);
    cr_assert(frames[1].arguments[0] == 1 && down->code.items[frames[1].node].op == IR_CALL);
    cr_assert(frames[2].arguments[0] == 0 && down->code.items[frames[2].node].op == IR_PANIC);
}

Test(failures, a_deep_stack_shows_both_ends) {
    WITH_WORLD;
    CteResult result = expect_failure(calling(countdown(world), 998), CTE_PANIC, "");
    cr_assert_eq(result.frames.count, 2 * CTE_FRAMES_SHOWN);
    cr_assert_eq(result.frames_omitted, 1000 - 2 * CTE_FRAMES_SHOWN);
    cr_assert_eq(result.frames.items[1].arguments[0], 998);
    cr_assert_eq(result.frames.items[CTE_FRAMES_SHOWN].arguments[0], CTE_FRAMES_SHOWN - 1);
}

Test(failures, forbidden_effects_fail_where_they_are) {
    WITH_WORLD;
    const char *const WORDS[] = {"the clock", "system call", "volatile"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        Function *root = new_root(world, U64_TYPE);
        ARRAY_PUSH(&world->arena, &root->arguments, u64(root, 39));
        if (i == 0) with_text(root, SCALAR_NONE, (IrInstruction){.op = IR_FORBID}, "the clock");
        if (i == 1) EMIT(root, SCALAR_I64, IR_SYSTEM_CALL, .b = 1);
        if (i == 2) EMIT(root, SCALAR_U64, IR_LOAD, .flags = IR_VOLATILE, .a = RESULT);
        leave(root, 0);
        cr_assert_eq(expect_failure(root, CTE_FORBIDDEN, WORDS[i]).frames.items[0].node, 1);
    }
}

Test(failures, a_failed_dependency_fails_its_user) {
    WITH_WORLD;
    Function *zeroed = new_function(world, SCALAR_NONE);
    zeroed->code.count = zeroed->registers.count = 0;
    Function *invalid = new_root(world, U64_TYPE);
    EMIT(invalid, SCALAR_NONE, IR_INVALID);
    expect_failure(invalid, CTE_DEPENDENCY_FAILED, "");
    for (int i = 0; i < 4; i++) {
        Function *root = new_root(world, U64_TYPE);
        if (i == 0) CALL(root, zeroed, 0);
        if (i == 1) load(root, SCALAR_U64, address_of(root, IR_STATIC, invalid));
        if (i == 2) slot(root, FAILED_TYPE);
        if (i == 3) EMIT(root, SCALAR_U64, IR_SIZE_OF, .type = FAILED_TYPE);
        leave(root, 0);
        cr_assert_eq(expect_failure(root, CTE_DEPENDENCY_FAILED, "").frames.count, 1);
    }
}

Test(budgets, steps_are_exact) {
    WITH_WORLD;
    Function *root = new_root(world, U64_TYPE);
    end_repeat(root, begin_repeat(root, 1000000));
    leave(root, 0);
    cr_assert_eq(evaluate(root).steps, 1000001);
    cr_assert_geq(world->polls, 2);
    world->budgets[BUDGET_STEPS] = 1000000;
    expect_over(root, BUDGET_STEPS);
    world->budgets[BUDGET_STEPS]++;
    cr_assert_eq(evaluate(root).status, CTE_OK);
}

Test(budgets, an_endless_loop_of_empty_blocks_ends) {
    WITH_WORLD;
    world->budgets[BUDGET_STEPS] = 1000;
    for (int blocks = 0; blocks < 20; blocks++) {
        Function *root = new_root(world, U64_TYPE);
        for (int i = 0; i < blocks; i++) join(root, new_label(root));
        jump(root, 0);
        expect_over(root, BUDGET_STEPS);
    }
}

Test(budgets, bulk_work_is_charged_by_size) {
    WITH_WORLD;
    TypeId page = array_type(world, U8_TYPE, 6400);
    Function *root = new_root(world, page);
    Loop loop = begin_repeat(root, 10);
    EMIT(root, SCALAR_NONE, IR_ZERO, .a = RESULT, .type = page);
    EMIT(root, SCALAR_NONE, IR_COPY, .a = RESULT, .b = RESULT, .c = u64(root, 3200), .type = U8_TYPE);
    end_repeat(root, loop);
    leave(root, 0);
    // The call of these 16 instructions, the result, and ten turns of a jump, a clearing and a copy.
    cr_assert_eq(evaluate(root).steps, 2 + 100 + 10 * (1 + 100 + 50));
}

Test(budgets, depth_is_exact_and_does_not_use_the_c_stack) {
    WITH_WORLD;
    Function *down = countdown(world);
    expect_failure(calling(down, 9999), CTE_PANIC, "lift-off");
    expect_over(calling(down, 10000), BUDGET_DEPTH);
    world->budgets[BUDGET_DEPTH] = UINT64_MAX;
    expect_failure(calling(down, 300000), CTE_PANIC, "lift-off");
    world->budgets[BUDGET_MEMORY] = 1 << 20;
    expect_over(calling(down, 300000), BUDGET_MEMORY);
}

Test(budgets, huge_sizes_are_refused_before_they_are_allocated) {
    WITH_WORLD;
    TypeId huge = array_type(world, U8_TYPE, (uint64_t)1 << 60);
    for (int i = 0; i < 4; i++) {
        Function *root = new_root(world, i ? U64_TYPE : huge);
        if (i == 1) slot(root, huge);
        if (i == 2) allocate(root, huge, 16);
        if (i == 3) allocate(root, U8_TYPE, UINT64_MAX);
        leave(root, 0);
        expect_over(root, i ? BUDGET_MEMORY : BUDGET_VALUE_SIZE);
    }
}

Test(budgets, memory_follows_live_data) {
    WITH_WORLD;
    world->budgets[BUDGET_MEMORY] = 8192;
    TypeId block = array_type(world, U8_TYPE, 1000);
    Function *callee = new_function(world, SCALAR_NONE);
    slot(callee, block);
    leave(callee, 0);
    for (int frees = 0; frees < 2; frees++) {
        Function *root = new_root(world, U64_TYPE);
        Loop loop = begin_repeat(root, 1000);
        slot(root, block);
        CALL(root, callee, 0);
        IrReg storage = allocate(root, block, 1);
        if (frees) EMIT(root, SCALAR_NONE, IR_FREE, .a = storage, .b = u64(root, 1), .type = block);
        end_repeat(root, loop);
        leave(root, 0);
        if (frees)
            cr_assert_eq(evaluate(root).status, CTE_OK);
        else
            expect_over(root, BUDGET_MEMORY);
    }
}

Test(budgets, value_size_counts_what_the_result_points_to) {
    WITH_WORLD;
    Function *root = new_root(world, POINTER_TYPE);
    give(root, allocate(root, U8_TYPE, 100));
    world->budgets[BUDGET_VALUE_SIZE] = 116;
    cr_assert_eq(evaluate(root).value.bytes.count, 116);
    world->budgets[BUDGET_VALUE_SIZE]--;
    expect_over(root, BUDGET_VALUE_SIZE);
}
