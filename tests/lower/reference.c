#include "reference.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void integer_from(mpz_t value, Bits bits, Scalar scalar) {
    unsigned width = scalar_bits(scalar);
    mpz_import(value, width / 8, -1, 1, 0, 0, bits.bytes);
    if (scalar_is_signed(scalar) && mpz_tstbit(value, width - 1)) mpz_cdiv_r_2exp(value, value, width);
}

static Bits wrapped(const mpz_t value) {
    Bits bits = {0};
    for (unsigned i = 0; i < 8 * sizeof bits; i++) bits.bytes[i / 8] |= (uint8_t)(mpz_tstbit(value, i) << i % 8);
    return bits;
}

static bool fits(const mpz_t value, Scalar scalar) {
    mpz_t kept;
    mpz_init(kept);
    integer_from(kept, wrapped(value), scalar);
    bool equal = mpz_cmp(kept, value) == 0;
    mpz_clear(kept);
    return equal;
}

static double float_from(Bits bits, Scalar scalar) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, bits.bytes, sizeof narrow);
    memcpy(&wide, bits.bytes, sizeof wide);
    return scalar == SCALAR_F32 ? narrow : wide;
}

static Bits float_bits(double value, Scalar scalar) {
    Bits bits = {0};
    float narrow = (float)value;
    memcpy(bits.bytes, scalar == SCALAR_F32 ? (void *)&narrow : (void *)&value, scalar_bits(scalar) / 8);
    return bits;
}

static BitsList float_boundaries(Scalar scalar, Arena *arena) {
    static const double SIZES[] = {0,       0.75,    1,       3,        127.9,        128,          256,      0x1p31,
                                   0x1p32,  0x1p63,  0x1p64,  0x1.8p99, 0x1p127,      0x1p128,      0x1p255,  0x1p256,
                                   FLT_MAX, DBL_MAX, 1.0 / 3, 1e15 / 7, FLT_TRUE_MIN, DBL_TRUE_MIN, INFINITY, NAN};
    BitsList list = {0};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        ARRAY_PUSH(arena, &list, float_bits(SIZES[i], scalar));
        ARRAY_PUSH(arena, &list, float_bits(-SIZES[i], scalar));
    }
    return list;
}

BitsList reference_boundaries(Scalar scalar, Arena *arena) {
    if (scalar_is_float(scalar)) return float_boundaries(scalar, arena);
    BitsList list = {0};
    ARRAY_PUSH(arena, &list, (Bits){{0}});
    ARRAY_PUSH(arena, &list, (Bits){{1}});
    if (scalar == SCALAR_BOOL) return list;
    int width = (int)scalar_bits(scalar);
    // Each is 2^first + 2^second + step. The last four are ties, and just past them, when rounded to a float.
    const int TERMS[][3] = {
        {-1, -1, -1},
        {-1, -1, -7},
        {-1, -1, 2},
        {-1, -1, 7},
        {-1, -1, width - 1},
        {width / 2, -1, 0},
        {width / 2, -1, -1},
        {width / 2 - 1, -1, 0},
        {width - 1, -1, 0},
        {width - 1, -1, -1},
        {width - 1, -1, 1},
        {width - 2, width - 26, 0},
        {width - 2, width - 26, 1},
        {width - 2, width - 55, 0},
        {width - 2, width - 55, 1},
    };
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < COUNT_OF(TERMS); i++) {
        mpz_set_ui(value, 0);
        for (int term = 0; term < 2; term++) {
            if (TERMS[i][term] >= 0) mpz_setbit(value, (mp_bitcnt_t)TERMS[i][term]);
        }
        (TERMS[i][2] < 0 ? mpz_sub_ui : mpz_add_ui)(value, value, (unsigned long)__builtin_abs(TERMS[i][2]));
        ARRAY_PUSH(arena, &list, wrapped(value));
    }
    mpz_clear(value);
    return list;
}

// The exact result. False if there is none.
static bool compute_exactly(IrOp op, Scalar scalar, const mpz_t a, const mpz_t b, mpz_t r) {
    if ((op == IR_DIVIDE || op == IR_REMAINDER) && mpz_sgn(b) == 0) return false;
    if ((op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) && (mpz_sgn(b) < 0 || mpz_cmp_ui(b, scalar_bits(scalar)) >= 0)) {
        return false;
    }
    switch (op) {
    case IR_ADD: mpz_add(r, a, b); break;
    case IR_SUBTRACT: mpz_sub(r, a, b); break;
    case IR_MULTIPLY: mpz_mul(r, a, b); break;
    case IR_DIVIDE: mpz_tdiv_q(r, a, b); break;
    case IR_REMAINDER:
        mpz_tdiv_q(r, a, b);
        if (fits(r, scalar)) mpz_tdiv_r(r, a, b);
        break;
    case IR_NEGATE: mpz_neg(r, a); break;
    case IR_AND: mpz_and(r, a, b); break;
    case IR_OR: mpz_ior(r, a, b); break;
    case IR_XOR: mpz_xor(r, a, b); break;
    case IR_NOT: scalar == SCALAR_BOOL ? mpz_ui_sub(r, 1, a) : mpz_com(r, a); break;
    case IR_SHIFT_LEFT: mpz_mul_2exp(r, a, mpz_get_ui(b)); break;
    case IR_SHIFT_RIGHT: mpz_fdiv_q_2exp(r, a, mpz_get_ui(b)); break;
    case IR_EQUAL: mpz_set_ui(r, mpz_cmp(a, b) == 0); break;
    case IR_NOT_EQUAL: mpz_set_ui(r, mpz_cmp(a, b) != 0); break;
    case IR_LESS: mpz_set_ui(r, mpz_cmp(a, b) < 0); break;
    case IR_LESS_EQUAL: mpz_set_ui(r, mpz_cmp(a, b) <= 0); break;
    default: mpz_set(r, a); break;
    }
    return true;
}

// The C library rounds decimal text correctly.
static Bits integer_to_float(const mpz_t value, Scalar scalar) {
    char digits[100];
    mpz_get_str(digits, 10, value);
    return float_bits(scalar == SCALAR_F32 ? strtof(digits, NULL) : strtod(digits, NULL), scalar);
}

static bool compute_integer(Signature signature, Bits left, Bits right, Bits *result) {
    mpz_t a;
    mpz_t b;
    mpz_t r;
    mpz_inits(a, b, r, NULL);
    integer_from(a, left, signature.a);
    if (signature.b) integer_from(b, right, signature.b);
    IrOp op = signature.op;
    bool defined = compute_exactly(op == IR_OVERFLOWS ? signature.detail : op, signature.a, a, b, r);
    if (op == IR_OVERFLOWS) mpz_set_ui(r, !fits(r, signature.a));
    bool truncates = (signature.flags & IR_WRAPPING) || op == IR_NOT || op == IR_CONVERT || op == IR_REINTERPRET ||
                     (op == IR_SHIFT_LEFT && !scalar_is_signed(signature.a));
    defined = defined && (truncates || fits(r, signature.r));
    *result = op == IR_CONVERT && scalar_is_float(signature.r) ? integer_to_float(r, signature.r) : wrapped(r);
    mpz_clears(a, b, r, NULL);
    return defined;
}

static Bits float_to_integer(double value, Scalar scalar) {
    mpz_t whole;
    mpz_init_set_d(whole, isnan(value) ? 0 : fmax(fmin(value, DBL_MAX), -DBL_MAX));
    if (!fits(whole, scalar)) {
        mpz_ui_pow_ui(whole, 2, scalar_bits(scalar) - scalar_is_signed(scalar));
        if (value > 0) mpz_sub_ui(whole, whole, 1);
    }
    Bits bits = wrapped(whole);
    mpz_clear(whole);
    return bits;
}

// A double has enough digits that rounding twice gives a float's result.
static Bits compute_float(Signature signature, Bits left, Bits right) {
    double a = float_from(left, signature.a);
    double b = float_from(right, signature.a);
    switch (signature.op) {
    case IR_ADD: return float_bits(a + b, signature.r);
    case IR_SUBTRACT: return float_bits(a - b, signature.r);
    case IR_MULTIPLY: return float_bits(a * b, signature.r);
    case IR_DIVIDE: return float_bits(a / b, signature.r);
    case IR_REMAINDER: return float_bits(fmod(a, b), signature.r);
    case IR_NEGATE: return float_bits(-a, signature.r);
    case IR_EQUAL: return (Bits){{a == b}};
    case IR_NOT_EQUAL: return (Bits){{a != b}};
    case IR_LESS: return (Bits){{a < b}};
    case IR_LESS_EQUAL: return (Bits){{a <= b}};
    case IR_CONVERT:
        return scalar_is_float(signature.r) ? float_bits(a, signature.r) : float_to_integer(a, signature.r);
    default: return left;
    }
}

bool reference_compute(Signature signature, Bits a, Bits b, Bits *result) {
    if (!scalar_is_float(signature.a)) return compute_integer(signature, a, b, result);
    *result = compute_float(signature, a, b);
    return true;
}

bool reference_matches(Scalar scalar, Bits expected, Bits actual) {
    if (scalar_is_float(scalar) && isnan(float_from(expected, scalar))) return isnan(float_from(actual, scalar));
    return memcmp(expected.bytes, actual.bytes, scalar_bits(scalar) / 8) == 0;
}
