// The dispatch loop. It is one function, as each handler jumps straight to the next with the state in registers.
#include "cte/machine/handlers.h"
#include "cte/machine/link.h"
#include "cte/machine/replay.h"

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-signed-char-misuse, misc-redundant-expression)
// clang-format off

#define ONE(name) &&do_##name,
#define BINARY(name) ONE(name) ONE(name##_K)
#define MEMBER(suffix, Type, SHAPE, name) SHAPE(name##_##suffix)
#define TYPED(name) EACH_INTEGER(MEMBER, ONE, name)
#define INTEGER(name) EACH_INTEGER(MEMBER, BINARY, name)
#define FLOAT(name) BINARY(name##_F32) BINARY(name##_F64)

void dispatch_run(Evaluation *evaluation) {
    static const void *const HANDLERS[OP_COUNT] = {
#include "cte/bytecode/opcodes.def"
    };
    Instruction *at = evaluation->at;
    Cell *frame = evaluation->frame;
    Call *call = evaluation->call;
    int64_t fuel = evaluation->fuel;
    DISPATCH();

    do_REPLAY: OUTSIDE(replay_instruction(evaluation)); NEXT();
    do_LINK: OUTSIDE(link_instruction(evaluation)); DISPATCH();
    refuel_and_go_on: OUTSIDE(evaluation_refuel(evaluation)); NEXT();
    refuel_and_jump: OUTSIDE(evaluation_refuel(evaluation)); at += at->distance; DISPATCH();

    BINARY_HANDLERS(do_MOVE, R = y)
    do_MOVE_PAIR: copy_pair(&R, &B); NEXT();
    do_MOVE_PAIR_K: R = at->k; (&R)[1] = at->high; NEXT();

    OVERFLOWING_HANDLERS(ADD, __builtin_add_overflow, +)
    OVERFLOWING_HANDLERS(SUBTRACT, __builtin_sub_overflow, -)
    OVERFLOWING_HANDLERS(MULTIPLY, __builtin_mul_overflow, *)
    DIVIDING_HANDLERS(DIVIDE, /)
    DIVIDING_HANDLERS(REMAINDER, %)
    INTEGER_HANDLERS(SHIFT_LEFT,
        REQUIRE(y < 8 * sizeof(Type));
        Cell result = (Cell)(Type)(A << y);
        REQUIRE(!IS_SIGNED(Type) || (int64_t)result >> y == (int64_t)A);
        R = result)
    INTEGER_HANDLERS(SHIFT_RIGHT, REQUIRE(y < 8 * sizeof(Type)); R = (Cell)((Type)A >> y))
    BINARY_HANDLERS(do_MULTIPLY_SHIFT, R = A * y >> at->high)
    BINARY_HANDLERS(do_AND, R = A & y)
    BINARY_HANDLERS(do_OR, R = A | y)
    BINARY_HANDLERS(do_XOR, R = A ^ y)

    FLOAT_HANDLERS(FLOAT_ADD, +)
    FLOAT_HANDLERS(FLOAT_SUBTRACT, -)
    FLOAT_HANDLERS(FLOAT_MULTIPLY, *)
    FLOAT_HANDLERS(FLOAT_DIVIDE, /)
    FLOAT_TEST_HANDLERS(FLOAT_EQUAL, ==)
    FLOAT_TEST_HANDLERS(FLOAT_NOT_EQUAL, !=)
    FLOAT_TEST_HANDLERS(FLOAT_LESS, <)
    FLOAT_TEST_HANDLERS(FLOAT_LESS_EQUAL, <=)

    BINARY_HANDLERS(do_EQUAL, R = A == y)
    BINARY_HANDLERS(do_NOT_EQUAL, R = A != y)
    BINARY_HANDLERS(do_SIGNED_LESS, R = (int64_t)A < (int64_t)y)
    BINARY_HANDLERS(do_SIGNED_LESS_EQUAL, R = (int64_t)A <= (int64_t)y)
    BINARY_HANDLERS(do_UNSIGNED_LESS, R = A < y)
    BINARY_HANDLERS(do_UNSIGNED_LESS_EQUAL, R = A <= y)
    do_PAIR_EQUAL: R = A == B && (&A)[1] == (&B)[1]; NEXT();
    do_PAIR_NOT_EQUAL: R = A != B || (&A)[1] != (&B)[1]; NEXT();

    TYPED_HANDLERS(TRUNCATE, R = (Cell)(Type)A)
    TYPED_HANDLERS(TO_F64, R = cell_of_f64((double)(Type)A))
    TYPED_HANDLERS(FROM_F64,
        REQUIRE(__builtin_fabs(f64_of(A)) < 0x1p63);
        Type result;
        REQUIRE(!__builtin_add_overflow((int64_t)f64_of(A), 0, &result));
        R = (Cell)result)

    ACCESS_HANDLERS(FIELD)
    ACCESS_HANDLERS(ELEMENT)
    ACCESS_HANDLERS(SEQUENCE)
    do_BOUNDED_ELEMENT: {
        REQUIRE(B < INDEX_LIMIT && (int64_t)B < (int64_t)frame[at->k]);
        Pointer pointer = POINTER_AT(at->a, at->displacement + B * at->stride);
        KEEP_POINTER();
    } NEXT();

    do_RESERVE:
        if (!memory_is_reserved(&evaluation->memory, A, (uint64_t)(&A - evaluation->stack))) {
            OUTSIDE(memory_reserve(evaluation, &A, at->k));
        }
        (&A)[1] = 0;
        NEXT();
    do_ALLOCATE: {
        uint64_t size;
        REQUIRE((int64_t)A >= 0 && !__builtin_mul_overflow(A, at->k, &size));
        OUTSIDE(Pointer pointer = memory_allocate(evaluation, STORAGE_ALLOCATED, (TypeId){at->high}, size));
        KEEP_POINTER();
    } NEXT();
    do_FREE: OUTSIDE(memory_free(evaluation, POINTER_AT(at->a, 0))); NEXT();
    do_COPY:
    do_COPY_MANY: {
        uint64_t size = at->k;
        REQUIRE(at->op == OP_COPY || !__builtin_mul_overflow(size, R, &size));
        REACH(from, POINTER_AT(at->b, 0), size, false);
        REACH(to, POINTER_AT(at->a, 0), size, true);
        memmove(to, from, size);
        CHARGE_BYTES(size);
    } NEXT();
    do_ZERO: {
        REACH(to, POINTER_AT(at->a, 0), at->k, true);
        memset(to, 0, at->k);
        CHARGE_BYTES(at->k);
    } NEXT();
    do_ON_BYTES: OUTSIDE(bytes_run(evaluation)); NEXT();

    do_JUMP: JUMP();
    JUMP_HANDLER(JUMP_ZERO_PAIR, !(A | (&A)[1]))
    JUMP_HANDLER(JUMP_NONZERO_PAIR, A | (&A)[1])
    JUMP_HANDLER(JUMP_WITHIN, A - at->k <= at->span)
    JUMP_HANDLER(JUMP_EQUAL, A == B)
    JUMP_HANDLER(JUMP_NOT_EQUAL, A != B)
    JUMP_HANDLER(JUMP_SIGNED_LESS, (int64_t)A < (int64_t)B)
    JUMP_HANDLER(JUMP_SIGNED_LESS_EQUAL, (int64_t)A <= (int64_t)B)
    JUMP_HANDLER(JUMP_UNSIGNED_LESS, A < B)
    JUMP_HANDLER(JUMP_UNSIGNED_LESS_EQUAL, A <= B)
    STEP_HANDLERS(STEP_LESS, A, <)
    STEP_HANDLERS(STEP_LESS_EQUAL, A, <=)
    STEP_HANDLERS(COUNT_LESS, at->a, <)
    STEP_HANDLERS(COUNT_LESS_EQUAL, at->a, <=)

    do_CALL_POINTER:
        if (UNLIKELY(B != at->high || (&B)[1])) { OUTSIDE(link_function_pointer(evaluation)); }
    do_CALL: {
        Routine *callee = at->callee;
        size_t cells = (size_t)at->a + callee->frame_cells;
        fuel -= callee->cost;
        if (UNLIKELY(fuel < 0)) { OUTSIDE(evaluation_refuel(evaluation)); }
        if (UNLIKELY(call + 1 == evaluation->calls_end || cells > (size_t)(evaluation->stack_end - frame))) {
            OUTSIDE(evaluation_make_room(evaluation, cells));
        }
        *++call = (Call){.site = at, .routine = callee};
        frame += at->a;
        at = callee->code;
    } DISPATCH();

    do_RETURN: LEAVE(); NEXT();
    do_RETURN_CELL: { Cell result = A; LEAVE(); R = result; } NEXT();
    do_RETURN_PAIR: { const Cell *result = &A; LEAVE(); copy_pair(&R, result); } NEXT();
    do_RETURN_CELLS: {
        const Cell *result = &A;
        uint32_t count = at->b;
        LEAVE();
        memmove(&R, result, count * sizeof(Cell));
    } NEXT();

    finish: evaluation->fuel = fuel;
}

// clang-format on
// NOLINTEND(bugprone-macro-parentheses, bugprone-signed-char-misuse, misc-redundant-expression)
