// Addresses, and the accesses that must fail.
#include "suite.h"

// Runs `access` with a good pointer, so that it is linked, and then with the bad one.
static void expect_bad_store(Function *root, IrReg pointer, CteStatus status, const char *words) {
    Function *access = new_function(root->world, SCALAR_NONE);
    IrReg address = parameter(access, SCALAR_POINTER);
    store(access, field(access, RECORD(root->world, U64_TYPE), address, 0), u64(access, 1));
    leave(access, 0);
    CALL(root, access, RESULT);
    CALL(root, access, pointer);
    leave(root, 0);
    CteResult result = expect_failure(root, status, words);
    cr_assert_eq(access->code.items[result.frames.items[1].node].op, IR_STORE);
}

Test(pointers, null_and_target_addresses_cannot_be_followed) {
    WITH_WORLD;
    Function *root = new_root(world, U64_TYPE);
    expect_bad_store(root, element(root, U64_TYPE, constant(root, SCALAR_POINTER, 0), u64(root, 1), 0), CTE_BAD_ACCESS,
                     "null");
    root = new_root(world, U64_TYPE);
    expect_bad_store(root, convert(root, SCALAR_POINTER, u64(root, 4096)), CTE_FORBIDDEN, "target memory");
}

Test(pointers, ended_storage_stays_ended_when_its_entry_is_reused) {
    WITH_WORLD;
    Function *leak = new_function(world, SCALAR_POINTER);
    leave(leak, slot(leak, U64_TYPE));
    Function *root = new_root(world, U64_TYPE);
    IrReg local = CALL(root, leak, 0);
    slot(root, U64_TYPE);
    expect_bad_store(root, local, CTE_BAD_ACCESS, "ended");

    root = new_root(world, U64_TYPE);
    IrReg freed = allocate(root, U64_TYPE, 1);
    EMIT(root, SCALAR_NONE, IR_FREE, .a = freed, .b = u64(root, 1), .type = U64_TYPE);
    allocate(root, U64_TYPE, 1);
    expect_bad_store(root, freed, CTE_BAD_ACCESS, "ended");
}

Test(pointers, only_live_allocations_can_be_freed) {
    WITH_WORLD;
    for (int i = 0; i < 3; i++) {
        Function *root = new_root(world, U64_TYPE);
        IrReg freed = allocate(root, U64_TYPE, 1);
        IrReg victims[] = {freed, slot(root, U64_TYPE),
                           element(root, U8_TYPE, allocate(root, U8_TYPE, 2), u64(root, 1), 0)};
        EMIT(root, SCALAR_NONE, IR_FREE, .a = freed, .b = u64(root, 1), .type = U64_TYPE);
        EMIT(root, SCALAR_NONE, IR_FREE, .a = victims[i], .b = u64(root, 1), .type = U64_TYPE);
        leave(root, 0);
        expect_failure(root, CTE_BAD_ACCESS, "release");
    }
}

Test(pointers, an_access_lies_wholly_inside_its_object) {
    WITH_WORLD;
    const struct {
        Scalar stride;
        int64_t index;
    } CASES[] = {{SCALAR_U8, 9}, {SCALAR_U8, 16}, {SCALAR_U8, -1}, {SCALAR_U64, (int64_t)1 << 61}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Function *root = new_root(world, U64_TYPE);
        IrReg index = variable(root, constant(root, SCALAR_I64, CASES[i].index));
        IrReg pointer = element(root, scalar_type(CASES[i].stride), allocate(root, U64_TYPE, 2), index, 0);
        expect_bad_store(root, pointer, CTE_BAD_ACCESS, "out of range");
    }
}

Test(pointers, literals_and_statics_are_immutable) {
    WITH_WORLD;
    Function *root = new_root(world, U64_TYPE);
    expect_bad_store(root, with_text(root, SCALAR_POINTER, (IrInstruction){.op = IR_LITERAL}, "12345678"),
                     CTE_BAD_ACCESS, "immutable");
    Function *number = new_root(world, U64_TYPE);
    leave(number, 0);
    root = new_root(world, U64_TYPE);
    expect_bad_store(root, address_of(root, IR_STATIC, number), CTE_BAD_ACCESS, "immutable");
}

Test(pointers, forged_bytes_reach_only_the_evaluations_own_objects) {
    WITH_WORLD;
    uint64_t seed = 1;
    unsigned reached = 0;
    for (int i = 0; i < 2000; i++) {
        Function *root = new_root(world, POINTER_TYPE);
        allocate(root, U64_TYPE, 20);
        uint64_t handle = next_random(&seed) % 3 << 32 | next_random(&seed) % 6;
        store(root, RESULT, u64(root, i % 8 ? handle : next_random(&seed)));
        store(root, element(root, U64_TYPE, RESULT, u64(root, 1), 0), u64(root, next_random(&seed) % 200 - 20));
        IrReg forged = load(root, SCALAR_POINTER, RESULT);
        if (i % 2)
            store(root, forged, load(root, SCALAR_POINTER, forged));
        else
            EMIT(root, SCALAR_NONE, IR_ZERO, .a = forged, .c = u64(root, next_random(&seed) % 64), .type = U8_TYPE);
        leave(root, 0);
        CteStatus status = evaluate(root).status;
        cr_assert(status == CTE_OK || status == CTE_BAD_ACCESS || status == CTE_FORBIDDEN);
        reached += status == CTE_OK;
    }
    cr_assert(reached > 20 && reached < 400, "%u", reached);
}

Test(pointers, only_target_addresses_become_integers_and_they_move_by_target_sizes) {
    WITH_WORLD;
    world->pointer_bits = 32;
    Function *root = new_root(world, U64_TYPE);
    IrReg pointer = variable(root, convert(root, SCALAR_POINTER, u64(root, 0xFFFFFFFA)));
    Loop loop = begin_repeat(root, 3);
    assign(root, pointer, element(root, POINTER_TYPE, pointer, u64(root, 1), 0));
    end_repeat(root, loop);
    give(root, convert(root, SCALAR_U64, pointer));
    cr_assert_eq(evaluate_number(root), 6);

    root = new_root(world, U64_TYPE);
    give(root, convert(root, SCALAR_U64, RESULT));
    expect_failure(root, CTE_FORBIDDEN, "pointer to an integer");
}

Test(pointers, equality_is_of_object_and_position) {
    WITH_WORLD;
    for (int i = 0; i < 4; i++) {
        Function *root = new_root(world, U8_TYPE);
        IrReg base = allocate(root, U8_TYPE, 2);
        IrReg next = element(root, U8_TYPE, base, u64(root, 1), 0);
        IrReg back = element(root, U8_TYPE, next, constant(root, SCALAR_I8, UINT64_MAX), 0);
        IrReg others[] = {back, next, RESULT, constant(root, SCALAR_POINTER, 0)};
        give(root, binary(root, i % 2 ? IR_NOT_EQUAL : IR_EQUAL, base, others[i]));
        cr_assert_eq(evaluate_number(root), i != 2);
    }
}

typedef enum { CONSTANT_BOUND, VARIABLE_BOUND, SEQUENCE } Indexing;

// Stores `index` in the second field of each element in first..<limit, out of four, and sums them from memory.
static Function *fill_and_sum(World *world, Indexing indexing, int64_t first, int64_t limit) {
    Scalar word = scalar_integer(world->pointer_bits, false);
    TypeId item = RECORD(world, U8_TYPE, U64_TYPE);
    TypeId descriptor = RECORD(world, POINTER_TYPE, scalar_type(word), U32_TYPE);
    TypeId holder = RECORD(world, U64_TYPE, indexing == SEQUENCE ? descriptor : array_type(world, item, 5));
    Function *root = new_root(world, U64_TYPE);
    IrReg self = slot(root, holder);
    IrReg bound = indexing == VARIABLE_BOUND ? variable(root, u64(root, 4)) : u64(root, 4);
    if (indexing == SEQUENCE) {
        IrReg parts[] = {allocate(root, item, 5), constant(root, word, 4), constant(root, SCALAR_U32, UINT32_MAX)};
        for (uint32_t i = 0; i < 3; i++)
            store(root, field(root, descriptor, field(root, holder, self, 1), i), parts[i]);
    }
    IrReg sum = variable(root, constant(root, SCALAR_I64, 0));
    for (int reads = 0; reads < 2; reads++) {
        Loop loop = begin_loop(root, constant(root, SCALAR_I64, first), IR_LESS, constant(root, SCALAR_I64, limit));
        IrInstruction index = {
            .op = IR_SEQUENCE_ELEMENT, .a = field(root, holder, self, 1), .b = loop.counter, .type = item};
        if (indexing != SEQUENCE) index.op = IR_ELEMENT, index.c = bound;
        IrReg address = field(root, item, emit(root, SCALAR_POINTER, index), 1);
        if (reads)
            assign(root, sum, binary(root, IR_ADD, sum, load(root, SCALAR_I64, address)));
        else
            store(root, address, loop.counter);
        end_loop(root, loop, constant(root, SCALAR_I64, 1));
    }
    give(root, sum);
    return root;
}

Test(pointers, every_kind_of_indexing_checks_its_bounds) {
    WITH_WORLD;
    for (world->pointer_bits = 32; world->pointer_bits <= 64; world->pointer_bits += 32) {
        for (Indexing indexing = CONSTANT_BOUND; indexing <= SEQUENCE; indexing++) {
            cr_assert_eq(evaluate_number(fill_and_sum(world, indexing, 0, 4)), 6);
            cr_assert_eq(evaluate_number(fill_and_sum(world, indexing, 2, 4)), 5);
            for (int64_t first = -1; first <= 0; first++) {
                Function *root = fill_and_sum(world, indexing, first, first + 5);
                CteResult result = expect_failure(root, CTE_PANIC, "");
                cr_assert_eq(result.reason, PANIC_BOUNDS_FAILURE);
                cr_assert_eq(root->code.items[result.frames.items[0].node].op,
                             indexing == SEQUENCE ? IR_SEQUENCE_ELEMENT : IR_ELEMENT);
            }
        }
    }
}

Test(pointers, copies_may_overlap_or_be_empty) {
    WITH_WORLD;
    Function *root = new_root(world, U64_TYPE);
    store(root, RESULT, u64(root, 0x030201));
    IrReg null = constant(root, SCALAR_POINTER, 0);
    Loop loop = begin_repeat(root, 2);
    IrReg next = element(root, U8_TYPE, RESULT, u64(root, 1), 0);
    EMIT(root, SCALAR_NONE, IR_COPY, .a = next, .b = RESULT, .c = u64(root, 7), .type = U8_TYPE);
    EMIT(root, SCALAR_NONE, IR_COPY, .a = null, .b = null, .c = u64(root, 0), .type = U8_TYPE);
    end_repeat(root, loop);
    leave(root, 0);
    cr_assert_eq(evaluate_number(root), 0x0302010101);
}
