#include "cte/numbers/exact.h"

#include <gmp.h>
#include <math.h>

_Static_assert(__builtin_types_compatible_p(mp_limb_t, uint64_t), "GMP's limbs are ours");

static uint64_t sign_fill(uint64_t limb) {
    return (uint64_t)((int64_t)limb >> 63);
}

Exact exact_of(Bits bits, Scalar scalar) {
    unsigned count = cells_of(scalar);
    uint64_t fill = scalar_is_signed(scalar) ? sign_fill(bits.cells[count - 1]) : 0;
    Exact value;
    for (unsigned i = 0; i < EXACT_LIMBS; i++) value.limbs[i] = i < count ? bits.cells[i] : fill;
    return value;
}

Bits exact_wrap(const Exact *value, Scalar scalar) {
    Bits bits;
    memcpy(bits.cells, value->limbs, sizeof bits);
    if (scalar_bits(scalar) >= 64) return bits;
    unsigned spare = 64 - scalar_bits(scalar);
    Cell top = bits.cells[0] << spare;
    bits.cells[0] = scalar_is_signed(scalar) ? (Cell)((int64_t)top >> spare) : top >> spare;
    return bits;
}

bool exact_fits(const Exact *value, Scalar scalar) {
    Exact wrapped = exact_of(exact_wrap(value, scalar), scalar);
    return memcmp(wrapped.limbs, value->limbs, sizeof wrapped.limbs) == 0;
}

bool exact_is_zero(const Exact *value) {
    return mpn_zero_p(value->limbs, EXACT_LIMBS);
}

int exact_compare(const Exact *left, const Exact *right) {
    int by_sign = exact_is_negative(right) - exact_is_negative(left);
    return by_sign ? by_sign : mpn_cmp(left->limbs, right->limbs, EXACT_LIMBS);
}

Exact exact_negate(const Exact *value) {
    Exact result;
    mpn_neg(result.limbs, value->limbs, EXACT_LIMBS);
    return result;
}

Exact exact_add(const Exact *left, const Exact *right) {
    Exact result;
    mpn_add_n(result.limbs, left->limbs, right->limbs, EXACT_LIMBS);
    return result;
}

Exact exact_subtract(const Exact *left, const Exact *right) {
    Exact result;
    mpn_sub_n(result.limbs, left->limbs, right->limbs, EXACT_LIMBS);
    return result;
}

static Exact negated_if(bool condition, const Exact *value) {
    return condition ? exact_negate(value) : *value;
}

static Exact magnitude(const Exact *value) {
    return negated_if(exact_is_negative(value), value);
}

// At least 1.
static mp_size_t significant_limbs(const Exact *value) {
    mp_size_t count = EXACT_LIMBS;
    while (count > 1 && !value->limbs[count - 1]) count--;
    return count;
}

Exact exact_multiply(const Exact *left, const Exact *right) {
    Exact x = magnitude(left);
    Exact y = magnitude(right);
    Exact product = {0};
    mpn_mul_n(product.limbs, x.limbs, y.limbs, significant_limbs(exact_compare(&x, &y) > 0 ? &x : &y));
    return negated_if(exact_is_negative(left) != exact_is_negative(right), &product);
}

Exact exact_divide(const Exact *left, const Exact *right, Exact *remainder) {
    Exact x = magnitude(left);
    Exact y = magnitude(right);
    Exact quotient = {0};
    Exact rest = {0};
    mpn_tdiv_qr(quotient.limbs, rest.limbs, 0, x.limbs, MOST_CELLS, y.limbs, significant_limbs(&y));
    *remainder = negated_if(exact_is_negative(left), &rest);
    return negated_if(exact_is_negative(left) != exact_is_negative(right), &quotient);
}

// The 64 bits that start at `position`, which may lie outside the limbs.
static uint64_t bits_at(const Exact *value, int position) {
    uint64_t pair[2];
    for (int i = 0; i < 2; i++) {
        int limb = (position >> 6) + i;
        if (limb < 0)
            pair[i] = 0;
        else
            pair[i] = limb < EXACT_LIMBS ? value->limbs[limb] : sign_fill(value->limbs[EXACT_LIMBS - 1]);
    }
    int within = position & 63;
    return within ? pair[0] >> within | pair[1] << (64 - within) : pair[0];
}

static Exact bits_from(const Exact *value, int position) {
    Exact result;
    for (int i = 0; i < EXACT_LIMBS; i++) result.limbs[i] = bits_at(value, position + 64 * i);
    return result;
}

Exact exact_shift_left(const Exact *value, unsigned count) {
    return bits_from(value, -(int)count);
}

Exact exact_shift_right(const Exact *value, unsigned count) {
    return bits_from(value, (int)count);
}

double exact_to_real(const Exact *value, Scalar scalar) {
    if (exact_is_zero(value)) return 0;
    Exact size = magnitude(value);
    int dropped = (int)mpn_sizeinbase(size.limbs, significant_limbs(&size), 2) - 64;
    // The lowest bit stands for all those below it, which is enough to break a tie.
    uint64_t top = bits_at(&size, dropped) | ((int)mpn_scan1(size.limbs, 0) < dropped);
    double real = scalar == SCALAR_F32 ? ldexpf((float)top, dropped) : ldexp((double)top, dropped);
    return exact_is_negative(value) ? -real : real;
}

Exact exact_from_real(double real, Scalar scalar) {
    const Exact one = {{1}};
    if (isnan(real) || (real < 0 && !scalar_is_signed(scalar))) return (Exact){0};
    int width = (int)scalar_bits(scalar) - scalar_is_signed(scalar);
    if (fabs(real) >= ldexp(1, width)) {
        Exact limit = exact_shift_left(&one, (unsigned)width);
        return real < 0 ? exact_negate(&limit) : exact_subtract(&limit, &one);
    }
    int exponent = 0;
    Exact mantissa = {{(uint64_t)ldexp(frexp(fabs(real), &exponent), 64)}};
    Exact size = bits_from(&mantissa, 64 - exponent);
    return negated_if(real < 0, &size);
}
