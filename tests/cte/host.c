// What an evaluation asks of its host, and what the host may do in return.
#include "suite.h"

#include <sanitizer/lsan_interface.h>

// It exists only in sanitized builds.
#pragma weak __lsan_do_recoverable_leak_check

static const char *questions(const World *world) {
    return text_finish(&world->questions).bytes;
}

static Function *number_static(World *world, uint64_t number) {
    Function *root = new_root(world, U64_TYPE);
    give(root, u64(root, number));
    return root;
}

Test(host, only_what_executes_is_asked_for_and_only_once_whatever_is_cached) {
    WITH_WORLD;
    Function *known = number_static(world, 7);
    known->value = evaluate(known).value;
    Function *callee = new_function(world, SCALAR_U64);
    IrReg takes_branch = parameter(callee, SCALAR_BOOL);
    uint32_t skip = only_if(callee, takes_branch);
    slot(callee, U32_TYPE);
    EMIT(callee, SCALAR_U64, IR_SIZE_OF, .type = U8_TYPE);
    CALL(callee, known, slot(callee, U64_TYPE));
    leave(callee, load(callee, SCALAR_U64, address_of(callee, IR_STATIC, known)));
    place(callee, skip);
    leave(callee, u64(callee, 0));

    Function *roots[2];
    for (int i = 0; i < 2; i++) {
        Function *root = roots[i] = new_root(world, U64_TYPE);
        CALL(root, callee, constant(root, SCALAR_BOOL, i));
        give(root, CALL(root, callee, constant(root, SCALAR_BOOL, i)));
    }
    for (int round = 0; round < 2; round++) {
        cr_assert_eq(evaluate(roots[0]).steps, 3);
        cr_assert_str_eq(questions(world), "f3 l11 f2 ");
        cr_assert_eq(evaluate(roots[1]).steps, 5);
        cr_assert_str_eq(questions(world), "f4 l11 f2 l10 t8 f1 s1 ");
    }
    size_t held = cte_cache_bytes_held(world->cache);
    cr_assert_eq(evaluate_number(roots[1]), 7);
    cr_assert(held > 0 && cte_cache_bytes_held(world->cache) == held);
}

Test(host, cached_bytecode_follows_changed_answers) {
    WITH_WORLD;
    TypeId record = RECORD(world, U8_TYPE, U8_TYPE);
    Function *root = new_root(world, U64_TYPE);
    Loop loop = begin_repeat(root, 2);
    store(root, field(root, record, RESULT, 1), EMIT(root, SCALAR_U8, IR_SIZE_OF, .type = POINTER_TYPE));
    end_repeat(root, loop);
    leave(root, 0);
    cr_assert_eq(evaluate_number(root), 8 << 8);
    *world->layouts.items[record.hash] = *world->layouts.items[RECORD(world, U32_TYPE, U8_TYPE).hash];
    world->pointer_bits = 32;
    cr_assert_eq(evaluate_number(root), (uint64_t)4 << 32);
}

Test(host, reading_a_static_costs_the_same_whatever_its_size) {
    WITH_WORLD;
    Function *table = new_root(world, array_type(world, U64_TYPE, 100000));
    give(table, u64(table, 5));
    Function *root = new_root(world, U64_TYPE);
    give(root, load(root, SCALAR_U64, address_of(root, IR_STATIC, table)));
    cr_assert_eq(evaluate(root).steps, 1);
    world->budgets[BUDGET_MEMORY] = 1024;
    world->budgets[BUDGET_VALUE_SIZE] = 8;
    cr_assert_eq(evaluate_number(root), 5);
}

Test(host, a_mutable_static_has_an_address_and_no_more) {
    WITH_WORLD;
    Function *counter = number_static(world, 0);
    counter->is_mutable = true;
    for (int use = 0; use < 3; use++) {
        Function *root = new_root(world, POINTER_TYPE);
        IrReg address = address_of(root, IR_STATIC, counter);
        if (use == 1) load(root, SCALAR_U64, address);
        if (use == 2) store(root, address, u64(root, 1));
        give(root, address);
        if (use)
            cr_assert_eq(expect_failure(root, CTE_MUTABLE_STATIC, "").instance.hash, counter->id.hash);
        else
            cr_assert_eq(evaluate(root).value.links.items[0].kind, LINK_STATIC);
    }
}

Test(host, evaluations_nest_on_one_cache) {
    WITH_WORLD;
    Function *last = number_static(world, 0);
    for (int i = 0; i < 500; i++) {
        Function *next = new_root(world, U64_TYPE);
        give(next, with_constant(next, IR_ADD, load(next, SCALAR_U64, address_of(next, IR_STATIC, last)), 1));
        last = next;
    }
    cr_assert_eq(evaluate_number(last), 500);
}

Test(host, a_callback_may_never_return) {
    WITH_WORLD;
    Function *spin = new_function(world, SCALAR_U64);
    slot(spin, array_type(world, U8_TYPE, 1000));
    allocate(spin, U64_TYPE, 100);
    Loop loop = begin_repeat(spin, 1000000);
    end_repeat(spin, loop);
    leave(spin, loop.counter);
    Function *root = new_root(world, U64_TYPE);
    give(root, CALL(root, spin, 0));

    jmp_buf escape;
    world->escape = &escape;
    if (!setjmp(escape)) {
        evaluate(root);
        cr_assert_fail("the evaluation never polled");
    }
    world->escape = NULL;
    cr_assert_eq(evaluate_number(root), 1000000);
    if (__lsan_do_recoverable_leak_check) cr_assert_eq(__lsan_do_recoverable_leak_check(), 0);
}
