#include "queries/types/units/ratio.h"

#include <gmp.h>

enum { MOST_BITS = 255, MOST_DIGITS = 76, MOST_TENS = 1000 };

static void load_integer(mpz_ptr number, Integer value) {
    mpz_import(number, INTEGER_LIMBS, -1, sizeof(uint64_t), 0, 0, value.magnitude);
    if (value.negative) mpz_neg(number, number);
}

static Integer store_integer(mpz_srcptr number) {
    Integer value = {.negative = mpz_sgn(number) < 0};
    mpz_export(value.magnitude, NULL, -1, sizeof(uint64_t), 0, 0, number);
    return value;
}

static void load(mpq_ptr number, Ratio value) {
    mpq_init(number);
    load_integer(mpq_numref(number), value.numerator);
    load_integer(mpq_denref(number), value.denominator);
    if (!value.tens) return;
    mpz_t power;
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, (unsigned long)(value.tens < 0 ? -value.tens : value.tens));
    mpz_ptr scaled = value.tens < 0 ? mpq_denref(number) : mpq_numref(number);
    mpz_mul(scaled, scaled, power);
    mpz_clear(power);
}

static bool is_short(mpq_srcptr number) {
    return mpz_sizeinbase(mpq_numref(number), 2) <= MOST_BITS && mpz_sizeinbase(mpq_denref(number), 2) <= MOST_BITS;
}

static Ratio store(mpq_ptr number) {
    int64_t tens = 0;
    if (!is_short(number)) {
        mpz_t ten;
        mpz_init_set_ui(ten, 10);
        tens = (int64_t)mpz_remove(mpq_numref(number), mpq_numref(number), ten) -
               (int64_t)mpz_remove(mpq_denref(number), mpq_denref(number), ten);
        mpz_clear(ten);
    }
    if (!is_short(number) || tens > MOST_TENS || tens < -MOST_TENS) return (Ratio){.numerator = integer_of(1)};
    return (Ratio){store_integer(mpq_numref(number)), store_integer(mpq_denref(number)), tens};
}

static Ratio combine(void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), Ratio left, Ratio right) {
    if (!ratio_is_valid(left)) return left;
    if (!ratio_is_valid(right)) return right;
    mpq_t one;
    mpq_t other;
    load(one, left);
    load(other, right);
    operation(one, one, other);
    Ratio result = store(one);
    mpq_clears(one, other, NULL);
    return result;
}

Ratio ratio_of(Integer value) {
    return (Ratio){.numerator = value, .denominator = integer_of(integer_magnitude_bits(value) <= MOST_BITS)};
}

Ratio ratio_of_decimal(Integer coefficient, int64_t scale) {
    return ratio_multiply(ratio_of(coefficient), ratio_power(ratio_of(integer_of(10)), -scale));
}

Ratio ratio_add(Ratio left, Ratio right) {
    return combine(mpq_add, left, right);
}

Ratio ratio_negate(Ratio value) {
    return (Ratio){integer_negate(value.numerator), value.denominator, value.tens};
}

Ratio ratio_multiply(Ratio left, Ratio right) {
    return combine(mpq_mul, left, right);
}

Ratio ratio_divide(Ratio left, Ratio right) {
    return ratio_equals(right, 0) ? (Ratio){0} : combine(mpq_div, left, right);
}

Ratio ratio_power(Ratio base, int64_t exponent) {
    Ratio result = ratio_of(integer_of(1));
    for (uint64_t left = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent; left; left >>= 1) {
        if (left & 1) result = (exponent < 0 ? ratio_divide : ratio_multiply)(result, base);
        base = ratio_multiply(base, base);
    }
    return result;
}

bool ratio_is_valid(Ratio value) {
    return integer_magnitude_bits(value.denominator) != 0;
}

bool ratio_is_too_long(Ratio value) {
    return !ratio_is_valid(value) && integer_magnitude_bits(value.numerator) != 0;
}

bool ratio_is_whole(Ratio value) {
    return !value.tens && integer_compare(value.denominator, integer_of(1)) == 0;
}

bool ratio_equals(Ratio value, int64_t whole) {
    return ratio_is_whole(value) && integer_compare(value.numerator, integer_of(whole)) == 0;
}

bool ratio_shrinks(Ratio value) {
    mpq_t number;
    load(number, value);
    bool shrinks = mpz_cmpabs(mpq_numref(number), mpq_denref(number)) <= 0;
    mpq_clear(number);
    return shrinks;
}

bool ratio_is_power_of_ten(Ratio value, int64_t *exponent) {
    bool is_large = integer_compare(value.denominator, integer_of(1)) == 0;
    if (!is_large && integer_compare(value.numerator, integer_of(1)) != 0) return false;
    Integer power = integer_of(1);
    for (int64_t digits = 0; digits <= MOST_DIGITS; digits++, power = integer_multiply(power, integer_of(10))) {
        *exponent = value.tens + (is_large ? digits : -digits);
        if (integer_compare(power, is_large ? value.numerator : value.denominator) == 0) return true;
    }
    return false;
}

// value * 10^scale, to the nearest integer with ties to even. Says whether that was exact; `rounded` saturates.
static bool round_scaled(Ratio value, int64_t scale, Integer *rounded) {
    mpq_t number;
    mpz_t power;
    mpz_t rest;
    load(number, value);
    mpz_inits(power, rest, NULL);
    mpz_ui_pow_ui(power, 10, (unsigned long)(scale < 0 ? -scale : scale));
    mpz_ptr scaled = scale < 0 ? mpq_denref(number) : mpq_numref(number);
    mpz_mul(scaled, scaled, power);
    mpz_fdiv_qr(power, rest, mpq_numref(number), mpq_denref(number));
    bool is_exact = mpz_sgn(rest) == 0;
    mpz_mul_2exp(rest, rest, 1);
    int half = mpz_cmp(rest, mpq_denref(number));
    if (half > 0 || (half == 0 && mpz_odd_p(power))) mpz_add_ui(power, power, 1);
    *rounded = mpz_sizeinbase(power, 2) <= MOST_BITS ? store_integer(power) : integer_mask(MOST_BITS);
    mpz_clears(power, rest, NULL);
    mpq_clear(number);
    return is_exact;
}

bool ratio_to_decimal(Ratio value, Scalar scalar, Integer *coefficient, int64_t *scale) {
    *scale = 0;
    bool is_exact = round_scaled(value, 0, coefficient);
    while (!integer_fits(*coefficient, scalar)) is_exact = round_scaled(value, --*scale, coefficient);
    while (!is_exact) {
        Integer finer;
        bool finer_is_exact = round_scaled(value, *scale + 1, &finer);
        if (!integer_fits(finer, scalar)) break;
        *coefficient = finer;
        ++*scale;
        is_exact = finer_is_exact;
    }
    return is_exact;
}

bool ratio_to_float(Ratio value, unsigned bits, double *result) {
    mpq_t number;
    load(number, value);
    *result = mpq_get_d(number);
    mpz_srcptr numerator = mpq_numref(number);
    bool is_exact = !mpz_sgn(numerator) || (mpz_popcount(mpq_denref(number)) == 1 &&
                                            mpz_sizeinbase(numerator, 2) - mpz_scan1(numerator, 0) <= bits);
    mpq_clear(number);
    return is_exact;
}
