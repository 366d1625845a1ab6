// Floats against the C compiler's own, in the type's own precision.
#include "suite.h"

#include <float.h>
#include <math.h>

static const double EDGES[] = {0,       -0.0,      1,        -1,        0.1,     -0.9,     3,       127.5,
                               128,     -128.9,    -129,     255.9,     256,     16777217, 0x1p31,  -0x1p31,
                               0x1p32,  0x1p63,    -0x1p63,  0x1p64,    0x1p127, FLT_MAX,  FLT_MIN, 0x1p-149,
                               DBL_MAX, 0x1p-1074, INFINITY, -INFINITY, NAN};

typedef union {
    double f64;
    float f32;
    uint64_t bits;
} Pattern;

static uint64_t bits_of(double real, Scalar scalar) {
    Pattern pattern = {.bits = 0};
    if (scalar == SCALAR_F32)
        pattern.f32 = (float)real;
    else
        pattern.f64 = real;
    return pattern.bits;
}

static double real_of(uint64_t bits, Scalar scalar) {
    Pattern pattern = {.bits = bits};
    return scalar == SCALAR_F32 ? pattern.f32 : pattern.f64;
}

static double sample(size_t number, Scalar scalar, uint64_t *seed) {
    double random = ldexp((double)(int64_t)next_random(seed), (int)(next_random(seed) % 100) - 80);
    return real_of(bits_of(number < COUNT_OF(EDGES) ? EDGES[number] : random, scalar), scalar);
}

#define OUTCOMES(x, y, remainder)                                                                                      \
    {[IR_ADD] = (x) + (y),        [IR_SUBTRACT] = (x) - (y),        [IR_MULTIPLY] = (x) * (y),                         \
     [IR_DIVIDE] = (x) / (y),     [IR_REMAINDER] = remainder(x, y), [IR_NEGATE] = -(x),                                \
     [IR_EQUAL] = (x) == (y),     [IR_NOT_EQUAL] = (x) != (y),      [IR_LESS] = (x) < (y),                             \
     [IR_LESS_EQUAL] = (x) <= (y)}

static void check_operations(World *world, Scalar scalar, double x, double y, bool is_constant) {
    const double wide[] = OUTCOMES(x, y, fmod);
    const float narrow[] = OUTCOMES((float)x, (float)y, fmodf);
    for (IrOp op = IR_ADD; op <= IR_LESS_EQUAL; op = op == IR_NEGATE ? IR_EQUAL : op + 1) {
        Function *root = new_root(world, U64_TYPE);
        IrReg a = variable(root, constant(root, scalar, bits_of(x, scalar)));
        IrReg b = constant(root, scalar, bits_of(y, scalar));
        if (!is_constant) b = variable(root, b);
        give(root, binary(root, op, a, op == IR_NEGATE ? 0 : b));
        double expected = scalar == SCALAR_F32 ? narrow[op] : wide[op];
        uint64_t bits = evaluate_number(root);
        bool agrees = isnan(expected) ? isnan(real_of(bits, scalar))
                                      : bits == (op >= IR_EQUAL ? (uint64_t)expected : bits_of(expected, scalar));
        if (!agrees) cr_assert_fail("%s %s %a, %a", ir_op_name(op), scalar_name(scalar), x, y);
    }
}

Test(floats, every_operation_rounds_to_its_own_type) {
    uint64_t seed = 1;
    size_t count = COUNT_OF(EDGES) + 10;
    for (Scalar scalar = SCALAR_F32; scalar <= SCALAR_F64; scalar++) {
        WITH_WORLD;
        for (size_t pair = 0; pair < count * count; pair++) {
            double x = sample(pair / count, scalar, &seed);
            check_operations(world, scalar, x, sample(pair % count, scalar, &seed), pair % 2);
        }
    }
}

static CteResult converted(World *world, Scalar from, const void *cells, Scalar to) {
    Function *root = new_root(world, scalar_type(to));
    give(root, convert(root, to, variable(root, wide_constant(root, from, cells))));
    return evaluate(root);
}

static __uint128_t saturated(double real, Scalar scalar) {
    bool is_signed = scalar_is_signed(scalar);
    int width = (int)scalar_bits(scalar) - is_signed;
    __uint128_t most = ~(__uint128_t)0 >> (128 - width);
    if (isnan(real)) return 0;
    if (real >= ldexp(1, width)) return most;
    if (real >= 0) return (__uint128_t)real;
    if (!is_signed) return 0;
    return real <= -ldexp(1, width) ? ~most : (__uint128_t)(__int128_t)real;
}

Test(floats, conversion_to_an_integer_truncates_and_saturates) {
    WITH_WORLD;
    uint64_t seed = 2;
    for (Scalar from = SCALAR_F32; from <= SCALAR_F64; from++) {
        for (Scalar to = SCALAR_I8; to <= SCALAR_U128; to++) {
            for (size_t i = 0; to != SCALAR_I256 && i < COUNT_OF(EDGES) + 30; i++) {
                double real = sample(i, from, &seed);
                __uint128_t expected = saturated(real, to);
                Value value = converted(world, from, &(uint64_t){bits_of(real, from)}, to).value;
                cr_assert_arr_eq(value.bytes.items, &expected, scalar_bits(to) / 8, "%a to %s", real, scalar_name(to));
            }
        }
    }
}

static void expect_real(CteResult result, double real, Scalar scalar) {
    cr_assert_arr_eq(result.value.bytes.items, &(uint64_t){bits_of(real, scalar)}, scalar_bits(scalar) / 8, "%a", real);
}

Test(floats, conversion_from_an_integer_rounds_once) {
    WITH_WORLD;
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        // Few bits are set, so that many are ties or just beside one.
        int top = (int)(next_random(&seed) % 128);
        __uint128_t bit = (__uint128_t)1 << top;
        __uint128_t number =
            (bit | bit >> (i % 2 ? 24 : 53) | bit >> next_random(&seed) % 128) + next_random(&seed) % 3 - 1;
        __int128_t negated = (__int128_t)-number;
        expect_real(converted(world, SCALAR_U128, &number, SCALAR_F32), (float)number, SCALAR_F32);
        expect_real(converted(world, SCALAR_U128, &number, SCALAR_F64), (double)number, SCALAR_F64);
        expect_real(converted(world, SCALAR_I128, &negated, SCALAR_F64), (double)negated, SCALAR_F64);
        expect_real(converted(world, SCALAR_U64, &(uint64_t){number}, SCALAR_F64), (double)(uint64_t)number,
                    SCALAR_F64);
        expect_real(converted(world, SCALAR_I64, &(int64_t){negated}, SCALAR_F32), (float)(int64_t)negated, SCALAR_F32);
    }
}

Test(floats, the_widest_integers_convert_both_ways) {
    WITH_WORLD;
    const uint64_t least[4] = {0, 0, 0, (uint64_t)1 << 63};
    const uint64_t ones[4] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    expect_real(converted(world, SCALAR_I256, least, SCALAR_F64), -0x1p255, SCALAR_F64);
    expect_real(converted(world, SCALAR_U256, ones, SCALAR_F32), INFINITY, SCALAR_F32);
    cr_assert_arr_eq(converted(world, SCALAR_F64, &(double){0x1p255}, SCALAR_U256).value.bytes.items, least, 32);
    cr_assert_arr_eq(converted(world, SCALAR_F64, &(double){-1e300}, SCALAR_I256).value.bytes.items, least, 32);
    cr_assert_arr_eq(converted(world, SCALAR_F64, &(double){1e300}, SCALAR_U256).value.bytes.items, ones, 32);
}

Test(floats, narrowing_rounds_and_the_pattern_can_be_read) {
    WITH_WORLD;
    Function *root = new_root(world, U32_TYPE);
    IrReg tenth = convert(root, SCALAR_F32, constant(root, SCALAR_F64, bits_of(0.1, SCALAR_F64)));
    give(root, EMIT(root, SCALAR_U32, IR_REINTERPRET, .a = tenth));
    cr_assert_eq(evaluate_number(root), 0x3DCCCCCD);
}
