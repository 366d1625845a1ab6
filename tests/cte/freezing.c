// Finished values: their canonical bytes and their links.
#include "suite.h"

static void fill_with_ones(Function *root, uint64_t size) {
    Loop loop = begin_repeat(root, size);
    store(root, element(root, U8_TYPE, RESULT, loop.counter, 0), constant(root, SCALAR_U8, 0xFF));
    end_repeat(root, loop);
}

Test(freezing, padding_and_inactive_payloads_are_zero) {
    WITH_WORLD;
    TypeId choice = UNION(world, U8_TYPE, RECORD(world, U8_TYPE, U32_TYPE), U8_TYPE, U64_TYPE);
    Function *root = new_root(world, array_type(world, choice, 3));
    fill_with_ones(root, 48);
    for (uint64_t tag = 0; tag < 2; tag++)
        store(root, element(root, choice, RESULT, u64(root, tag), 3), constant(root, SCALAR_U8, tag));
    leave(root, 0);
    Value value = evaluate(root).value;
    const uint64_t expected[] = {0, 0xFFFFFFFF000000FF, 1, 0xFF, 0xFF, 0};
    cr_assert_eq(value.bytes.count, sizeof expected);
    cr_assert_arr_eq(value.bytes.items, expected, sizeof expected);
}

static Function *pointers_of_every_kind(World *world, const Function *other) {
    Function *root = new_root(world, array_type(world, POINTER_TYPE, 9));
    IrReg numbers = allocate(root, U32_TYPE, 3);
    IrReg second = element(root, U32_TYPE, numbers, u64(root, 1), 0);
    store(root, second, constant(root, SCALAR_U32, 77));
    IrReg pointers[] = {
        with_text(root, SCALAR_POINTER, (IrInstruction){.op = IR_LITERAL}, "text"),
        second,
        numbers,
        address_of(root, IR_STATIC, other),
        address_of(root, IR_FUNCTION, other),
        convert(root, SCALAR_POINTER, u64(root, 4096)),
        slot(root, U8_TYPE),
        RESULT,
        constant(root, SCALAR_POINTER, 0),
    };
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        store(root, element(root, POINTER_TYPE, RESULT, u64(root, i), 9), pointers[i]);
    leave(root, 0);
    return root;
}

static void expect_every_kind(Value value, const Function *other, ValueLink to_itself) {
    const ValueLink links[] = {
        {0, LINK_OBJECT, 1, 0},
        {16, LINK_OBJECT, 2, 4},
        {32, LINK_OBJECT, 2, 0},
        {48, LINK_STATIC, other->id.hash, 0},
        {64, LINK_FUNCTION, other->id.hash, 0},
        {80, LINK_ADDRESS, 0, 4096},
        {96, LINK_DANGLING, 0, 0},
        to_itself,
    };
    const ValueObject objects[] = {
        {OBJECT_RESULT, value.type, 0, 144}, {OBJECT_LITERAL, {0}, 144, 4}, {OBJECT_ALLOCATED, U32_TYPE, 160, 12}};
    const uint8_t bytes[172] = {[144] = 't', 'e', 'x', 't', [164] = 77};
    cr_assert(value.links.count == COUNT_OF(links) && value.objects.count == 3 && value.bytes.count == sizeof bytes);
    cr_assert_arr_eq(value.links.items, links, sizeof links);
    cr_assert_arr_eq(value.objects.items, objects, sizeof objects);
    cr_assert_arr_eq(value.bytes.items, bytes, sizeof bytes);
}

Test(freezing, pointers_become_links_and_survive_being_read_from_a_static) {
    WITH_WORLD;
    Function *other = new_root(world, U64_TYPE);
    leave(other, 0);
    Function *source = pointers_of_every_kind(world, other);
    expect_every_kind(evaluate(source).value, other, (ValueLink){112, LINK_OBJECT, 0, 0});

    Function *copy = new_root(world, source->type);
    EMIT(copy, SCALAR_NONE, IR_COPY, .a = RESULT, .b = address_of(copy, IR_STATIC, source), .type = source->type);
    leave(copy, 0);
    expect_every_kind(evaluate(copy).value, other, (ValueLink){112, LINK_STATIC, source->id.hash, 0});

    Function *reader = new_root(world, U32_TYPE);
    IrReg second = element(reader, POINTER_TYPE, address_of(reader, IR_STATIC, copy), u64(reader, 1), 9);
    give(reader, load(reader, SCALAR_U32, load(reader, SCALAR_POINTER, second)));
    cr_assert_eq(evaluate_number(reader), 77);
}

Test(freezing, a_long_list_needs_no_deep_stack) {
    WITH_WORLD;
    enum { LENGTH = 200000 };
    Function *root = new_root(world, POINTER_TYPE);
    IrReg head = variable(root, constant(root, SCALAR_POINTER, 0));
    Loop loop = begin_repeat(root, LENGTH);
    IrReg node = allocate(root, POINTER_TYPE, 1);
    store(root, node, head);
    assign(root, head, node);
    end_repeat(root, loop);
    give(root, head);
    Value value = evaluate(root).value;
    cr_assert(value.objects.count == LENGTH + 1 && value.links.count == LENGTH);
    cr_assert_eq(value.links.items[LENGTH - 1].target, LENGTH);
}

Test(freezing, bytes_that_are_no_pointer_dangle) {
    WITH_WORLD;
    Function *root = new_root(world, POINTER_TYPE);
    fill_with_ones(root, EVALUATOR_POINTER_SIZE);
    leave(root, 0);
    cr_assert_eq(evaluate(root).value.links.items[0].kind, LINK_DANGLING);
}

Test(freezing, a_value_of_no_size_is_not_a_failed_one) {
    WITH_WORLD;
    Function *root = new_root(world, array_type(world, array_type(world, U8_TYPE, 0), UINT64_MAX));
    leave(root, 0);
    Value value = evaluate(root).value;
    cr_assert(value.type.hash == root->type.hash && value.objects.count == 1 && value.bytes.count == 0);
}
