#include "queries/foreign/long_double.h"

#include <gmp.h>

enum { LEAST_NORMAL_EXPONENT = -16382, NOT_FINITE = 0x7FFF, EXPONENT_BITS = 15, TENS_OUT_OF_RANGE = 5000 };

static long bit_length(mpz_srcptr number) {
    return (long)mpz_sizeinbase(number, 2);
}

// The whole number nearest to value / 2^last, with ties to even.
static void round_at(mpz_ptr rounded, mpq_srcptr value, long last) {
    mpz_t divisor;
    mpz_t rest;
    mpz_inits(divisor, rest, NULL);
    mpz_mul_2exp(rounded, mpq_numref(value), last < 0 ? -last : 0);
    mpz_mul_2exp(divisor, mpq_denref(value), last < 0 ? 0 : last);
    mpz_fdiv_qr(rounded, rest, rounded, divisor);
    mpz_mul_2exp(rest, rest, 1);
    int against_half = mpz_cmp(rest, divisor);
    if (against_half > 0 || (against_half == 0 && mpz_odd_p(rounded))) mpz_add_ui(rounded, rounded, 1);
    mpz_clears(divisor, rest, NULL);
}

// Gives the biased exponent.
static long round_to_format(mpz_ptr significand, Text digits, int64_t scale, long precision) {
    mpq_t value;
    mpq_init(value);
    mpz_set_str(mpq_numref(value), digits.bytes, 10);
    mpz_ui_pow_ui(significand, 10, scale < 0 ? -scale : scale);
    mpz_ptr scaled = scale < 0 ? mpq_numref(value) : mpq_denref(value);
    mpz_mul(scaled, scaled, significand);
    long least = LEAST_NORMAL_EXPONENT - (precision - 1);
    long last = bit_length(mpq_numref(value)) - bit_length(mpq_denref(value)) - precision;
    last = last < least ? least : last;
    for (round_at(significand, value, last); bit_length(significand) > precision;) round_at(significand, value, ++last);
    mpq_clear(value);
    return bit_length(significand) == precision ? last - least + 1 : 0;
}

bool long_double_nearest(const Platform *platform, bool is_negative, Text digits, int64_t scale, Integer *pattern) {
    unsigned precision = long_double_precision(platform);
    unsigned stored_bits = precision & ~1U; // only x87 stores the leading one
    int64_t tens = digits.size ? (int64_t)digits.size - scale : INT64_MIN;
    if (tens > TENS_OUT_OF_RANGE) return false;
    mpz_t bits;
    mpz_init(bits);
    long biased = tens < -TENS_OUT_OF_RANGE ? 0 : round_to_format(bits, digits, scale, precision);
    for (unsigned i = 0; i <= EXPONENT_BITS; i++) {
        bool is_set = i == EXPONENT_BITS ? is_negative : biased >> i & 1;
        (is_set ? mpz_setbit : mpz_clrbit)(bits, stored_bits + i);
    }
    *pattern = (Integer){0};
    mpz_export(pattern->magnitude, NULL, -1, sizeof(uint64_t), 0, 0, bits);
    mpz_clear(bits);
    return biased < NOT_FINITE;
}
