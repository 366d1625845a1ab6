// Floating point, under the names by which LLVM calls for it. In a soft-float ABI, floats travel as integers do.
#include "soft_float.h"

#ifdef __arm__
#define NAMED(arm, gnu) __asm__("__aeabi_" arm)
#else
#define NAMED(arm, gnu) __asm__("__" gnu)
#endif

#define DEFINE(Result, name, parameters, arm, gnu, value)                                                              \
    Result name parameters NAMED(arm, gnu);                                                                            \
    Result name parameters {                                                                                           \
        return (Result)(value);                                                                                        \
    }

#define OPERATION(operation, Bits, FORMAT, arm, gnu)                                                                   \
    DEFINE(Bits, operation##_##FORMAT, (Bits x, Bits y), arm, gnu,                                                     \
           number_pack(FORMAT, number_##operation(number_unpack(FORMAT, x), number_unpack(FORMAT, y))))

#define FROM_INTEGER(Integer, sign, Bits, FORMAT, arm, gnu)                                                            \
    DEFINE(Bits, Integer##_to_##FORMAT, (Integer x), arm, gnu, number_pack(FORMAT, number_from_##sign(x)))

#define TO_INTEGER(Integer, Bits, FORMAT, arm, gnu)                                                                    \
    DEFINE(Integer, FORMAT##_to_##Integer, (Bits x), arm, gnu, number_to_integer(number_unpack(FORMAT, x)))

// Arm's functions say whether the relation holds. GNU's give a number that stands in that relation to zero if it does.
#ifdef __arm__
#define VERDICT(order, relation, unordered) ((order) != ORDER_NONE && (order)relation 0)
#else
#define VERDICT(order, relation, unordered) ((order) == ORDER_NONE ? (unordered) : (order))
#endif

#define ORDER(FORMAT) number_compare(number_unpack(FORMAT, x), number_unpack(FORMAT, y))
#define COMPARISON(name, relation, unordered, Bits, FORMAT, letter, mode)                                              \
    DEFINE(int, name##_##FORMAT, (Bits x, Bits y), letter "cmp" #name, #name mode "2", ({                              \
               Order order = ORDER(FORMAT);                                                                            \
               VERDICT(order, relation, unordered);                                                                    \
           }))

#define FUNCTIONS(Bits, FORMAT, letter, mode)                                                                          \
    OPERATION(add, Bits, FORMAT, letter "add", "add" mode "3")                                                         \
    OPERATION(subtract, Bits, FORMAT, letter "sub", "sub" mode "3")                                                    \
    OPERATION(multiply, Bits, FORMAT, letter "mul", "mul" mode "3")                                                    \
    OPERATION(divide, Bits, FORMAT, letter "div", "div" mode "3")                                                      \
    COMPARISON(eq, ==, 1, Bits, FORMAT, letter, mode)                                                                  \
    COMPARISON(ne, !=, 1, Bits, FORMAT, letter, mode)                                                                  \
    COMPARISON(lt, <, 1, Bits, FORMAT, letter, mode)                                                                   \
    COMPARISON(le, <=, 1, Bits, FORMAT, letter, mode)                                                                  \
    COMPARISON(gt, >, -1, Bits, FORMAT, letter, mode)                                                                  \
    COMPARISON(ge, >=, -1, Bits, FORMAT, letter, mode)                                                                 \
    DEFINE(int, unordered_##FORMAT, (Bits x, Bits y), letter "cmpun", "unord" mode "2", ORDER(FORMAT) == ORDER_NONE)   \
    FROM_INTEGER(int32_t, signed, Bits, FORMAT, "i2" letter, "floatsi" mode)                                           \
    FROM_INTEGER(int64_t, signed, Bits, FORMAT, "l2" letter, "floatdi" mode)                                           \
    FROM_INTEGER(uint32_t, unsigned, Bits, FORMAT, "ui2" letter, "floatunsi" mode)                                     \
    FROM_INTEGER(uint64_t, unsigned, Bits, FORMAT, "ul2" letter, "floatundi" mode)                                     \
    TO_INTEGER(int32_t, Bits, FORMAT, letter "2iz", "fix" mode "si")                                                   \
    TO_INTEGER(int64_t, Bits, FORMAT, letter "2lz", "fix" mode "di")                                                   \
    TO_INTEGER(uint32_t, Bits, FORMAT, letter "2uiz", "fixuns" mode "si")                                              \
    TO_INTEGER(uint64_t, Bits, FORMAT, letter "2ulz", "fixuns" mode "di")

FUNCTIONS(uint32_t, BINARY32, "f", "sf")
FUNCTIONS(uint64_t, BINARY64, "d", "df")
DEFINE(uint64_t, widen, (uint32_t x), "f2d", "extendsfdf2", number_pack(BINARY64, number_unpack(BINARY32, x)))
DEFINE(uint32_t, narrow, (uint64_t x), "d2f", "truncdfsf2", number_pack(BINARY32, number_unpack(BINARY64, x)))
