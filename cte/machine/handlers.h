// The vocabulary of dispatch.c: the shapes of handler that the families of opcodes.def share. The macros use that
// function's variables `evaluation`, `at`, `frame`, `call` and `fuel`, and its labels.
#pragma once

#include "cte/machine/evaluation.h"
#include "cte/numbers/arithmetic.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are labels, types and statements
// clang-format off

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define DISPATCH() goto *HANDLERS[at->op]
#define NEXT() goto *HANDLERS[(++at)->op]
// Leaves the instruction, which has changed nothing yet, to the slow path.
#define REQUIRE(condition) if (UNLIKELY(!(condition))) goto do_REPLAY

// Runs code that may read or change the machine's state, call the host, or fail.
#define OUTSIDE(statement) \
    evaluation->at = at, evaluation->frame = frame, evaluation->call = call, evaluation->fuel = fuel; \
    statement; \
    at = evaluation->at, frame = evaluation->frame, call = evaluation->call, fuel = evaluation->fuel

#define A frame[at->a]
#define B frame[at->b]
#define R frame[at->r]
#define IS_SIGNED(Type) ((Type)-1 < 1)

// The handlers of a BINARY family. The statements see the last operand as the cell `y`.
#define BINARY_HANDLERS(label, ...) \
    label: { Cell y = B; __VA_ARGS__; } NEXT(); \
    label##_K: { Cell y = at->k; __VA_ARGS__; } NEXT();

// The statements also see the member's C type as `Type`.
#define TYPED_MEMBER(suffix, CType, name, ...) do_##name##_##suffix: { typedef CType Type; __VA_ARGS__; } NEXT();
#define INTEGER_MEMBER(suffix, CType, name, ...) BINARY_HANDLERS(do_##name##_##suffix, typedef CType Type; __VA_ARGS__)
#define TYPED_HANDLERS(name, ...) EACH_INTEGER(TYPED_MEMBER, name, __VA_ARGS__)
#define INTEGER_HANDLERS(name, ...) EACH_INTEGER(INTEGER_MEMBER, name, __VA_ARGS__)

// The checked, wrapping and asking forms of one operation.
#define OVERFLOWING_HANDLERS(name, overflows, operator) \
    INTEGER_HANDLERS(name, Type result; REQUIRE(!overflows((Type)A, (Type)y, &result)); R = (Cell)result) \
    INTEGER_HANDLERS(WRAPPING_##name, R = (Cell)(Type)(A operator y)) \
    INTEGER_HANDLERS(name##_OVERFLOWS, Type result; R = overflows((Type)A, (Type)y, &result))

// Divisors 0 and -1 are left to the slow path.
#define DIVIDING_HANDLERS(name, operator) \
    INTEGER_HANDLERS(name, REQUIRE((Type)y && (Type)y != (Type)-1); R = (Cell)((Type)A operator (Type)y))

#define FLOAT_HANDLERS(name, operator) \
    BINARY_HANDLERS(do_##name##_F32, R = cell_of_f32(f32_of(A) operator f32_of(y))) \
    BINARY_HANDLERS(do_##name##_F64, R = cell_of_f64(f64_of(A) operator f64_of(y)))
#define FLOAT_TEST_HANDLERS(name, operator) \
    BINARY_HANDLERS(do_##name##_F32, R = f32_of(A) operator f32_of(y)) \
    BINARY_HANDLERS(do_##name##_F64, R = f64_of(A) operator f64_of(y))

// The ways to make an address. Each declares `pointer`.
#define POINTER_AT(cell, distance) ((Pointer){frame[cell], (frame + 1)[cell] + (distance)})
#define REACH(bytes, pointer, size, writes) \
    uint8_t *bytes = NULL; \
    REQUIRE(memory_reach(&evaluation->memory, pointer, size, writes, &bytes))
#define FIELD_ADDRESS Pointer pointer = POINTER_AT(at->a, at->displacement)
#define ELEMENT_ADDRESS \
    REQUIRE(B < at->k); \
    Pointer pointer = POINTER_AT(at->a, at->displacement + B * at->stride)
#define SEQUENCE_ADDRESS \
    REACH(descriptor, POINTER_AT(at->a, at->displacement), sizeof(Pointer) + sizeof(Cell), false); \
    Pointer pointer; \
    Cell length; \
    memcpy(&pointer.handle, descriptor, sizeof(Cell)); \
    memcpy(&pointer.offset, descriptor + sizeof(Cell), sizeof(Cell)); \
    memcpy(&length, descriptor + sizeof pointer, sizeof length); \
    REQUIRE(B < (length & evaluation->word_mask) && B < INDEX_LIMIT); \
    pointer.offset += at->k + B * at->stride

// A target address moves by other distances than those linked.
#define KEEP_POINTER() REQUIRE(pointer.handle != ADDRESS_HANDLE); R = pointer.handle; (&R)[1] = pointer.offset

// Cells are copied one by one, as a wide load of two recent narrow stores stalls the processor.
static inline void copy_pair(void *to, const void *from) {
    Cell low;
    Cell high;
    memcpy(&low, from, sizeof low);
    memcpy(&high, (const uint8_t *)from + sizeof low, sizeof high);
    __asm__("" : "+r"(high));
    memcpy(to, &low, sizeof low);
    memcpy((uint8_t *)to + sizeof low, &high, sizeof high);
}

#define STORE_VALUE(Type, address, cell) \
    { address; REACH(bytes, pointer, sizeof(Type), true); Type value = (Type)(cell); memcpy(bytes, &value, sizeof value); }
#define STORE_MEMBER(suffix, Type, name) \
    do_##name##_STORE_##suffix: STORE_VALUE(Type, name##_ADDRESS, R) NEXT(); \
    do_##name##_STORE_##suffix##_K: STORE_VALUE(Type, name##_ADDRESS, at->r) NEXT();

#define ACCESS_HANDLERS(name) \
    do_##name: { name##_ADDRESS; KEEP_POINTER(); } NEXT(); \
    TYPED_HANDLERS(name##_LOAD, name##_ADDRESS; REACH(bytes, pointer, sizeof(Type), false); \
                   Type value; memcpy(&value, bytes, sizeof value); R = (Cell)value) \
    do_##name##_LOAD_PAIR: { name##_ADDRESS; REACH(bytes, pointer, 2 * sizeof(Cell), false); copy_pair(&R, bytes); } NEXT(); \
    EACH_INTEGER(STORE_MEMBER, name) \
    do_##name##_STORE_PAIR: { name##_ADDRESS; REACH(bytes, pointer, 2 * sizeof(Cell), true); copy_pair(bytes, &R); } NEXT();

#define CHARGE_BYTES(size) \
    fuel -= (int64_t)((size) / BYTES_PER_STEP); \
    if (UNLIKELY(fuel < 0)) goto refuel_and_go_on

#define JUMP() \
    fuel -= at->cost; \
    if (UNLIKELY(fuel < 0)) goto refuel_and_jump; \
    at += at->distance; \
    DISPATCH()
#define JUMP_HANDLER(name, condition) do_##name: if (condition) { JUMP(); } NEXT();

#define STEP_HANDLERS(name, step, operator) \
    BINARY_HANDLERS(do_##name, Cell sum = R + (step); \
                    if (!UNLIKELY((int64_t)(R | (step) | sum) < 0) && (int64_t)sum operator (int64_t)y) { R = sum; JUMP(); })

// Afterwards `at` is the call, and `frame` the caller's.
#define LEAVE() \
    if (call->last_slot) memory_end_slots(evaluation, call->last_slot); \
    at = call->site; \
    if (UNLIKELY(!at)) goto finish; \
    frame -= at->a; \
    call--

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
