#include "core/model/integer.h"

#include <gmp.h>

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a limb of Integer is a limb of GMP");

static mpz_srcptr view(mpz_ptr storage, const Integer *value) {
    return mpz_roinit_n(storage, value->magnitude, value->negative ? -INTEGER_LIMBS : INTEGER_LIMBS);
}

// Takes the value and clears `number`.
static Integer finish(mpz_ptr number) {
    Integer value = {.negative = mpz_sgn(number) < 0};
    bool saturated = mpz_size(number) > INTEGER_LIMBS;
    for (int i = 0; i < INTEGER_LIMBS; i++) value.magnitude[i] = saturated ? UINT64_MAX : mpz_getlimbn(number, i);
    mpz_clear(number);
    return value;
}

Integer integer_parse(Text digits) {
    unsigned base = 10;
    size_t start = 0;
    if (digits.size > 2 && digits.bytes[1] > '9') {
        base = digits.bytes[1] == 'x' ? 16 : digits.bytes[1] == 'o' ? 8 : 2;
        start = 2;
    }
    Integer value = {0};
    for (size_t i = start; i < digits.size; i++) {
        char letter = digits.bytes[i];
        unsigned __int128 carry = (unsigned)(letter <= '9' ? letter - '0' : (letter | 0x20) - 'a' + 10);
        for (int limb = 0; limb < INTEGER_LIMBS; limb++) {
            carry += (unsigned __int128)value.magnitude[limb] * base;
            value.magnitude[limb] = (uint64_t)carry;
            carry >>= 64;
        }
        if (carry) return integer_mask(64 * INTEGER_LIMBS);
    }
    return value;
}

Integer integer_from_bytes(const void *bytes, Scalar scalar) {
    size_t size = scalar_bits(scalar) / 8;
    Integer value = {.negative = scalar_is_signed(scalar) && ((const uint8_t *)bytes)[size - 1] >> 7};
    memset(value.magnitude, value.negative ? 0xFF : 0, sizeof value.magnitude);
    memcpy(value.magnitude, bytes, size);
    if (value.negative) mpn_neg(value.magnitude, value.magnitude, INTEGER_LIMBS);
    return value;
}

void integer_to_bytes(Integer value, Scalar scalar, void *bytes) {
    if (value.negative) mpn_neg(value.magnitude, value.magnitude, INTEGER_LIMBS);
    memcpy(bytes, value.magnitude, scalar_bits(scalar) / 8);
}

Text integer_show(Arena *arena, Integer value) {
    char digits[INTEGER_LIMBS * 20 + 2];
    mpz_t storage;
    return text_copy(arena, text_of(mpz_get_str(digits, 10, view(storage, &value))));
}

Integer integer_mask(unsigned bits) {
    Integer value = {0};
    for (int i = 0; bits; i++) {
        unsigned taken = bits < 64 ? bits : 64;
        value.magnitude[i] = UINT64_MAX >> (64 - taken);
        bits -= taken;
    }
    return value;
}

Integer integer_min(Scalar scalar) {
    Integer value = {.negative = scalar_is_signed(scalar)};
    unsigned top = scalar_bits(scalar) - 1;
    if (value.negative) value.magnitude[top / 64] = (uint64_t)1 << top % 64;
    return value;
}

Integer integer_max(Scalar scalar) {
    return integer_mask(scalar_bits(scalar) - scalar_is_signed(scalar));
}

unsigned integer_magnitude_bits(Integer value) {
    for (unsigned i = INTEGER_LIMBS; i-- > 0;) {
        if (value.magnitude[i]) return 64 * i + 64 - (unsigned)__builtin_clzll(value.magnitude[i]);
    }
    return 0;
}

bool integer_fits(Integer value, Scalar scalar) {
    if (value.negative) return integer_compare(value, integer_min(scalar)) >= 0;
    return integer_magnitude_bits(value) <= scalar_bits(scalar) - scalar_is_signed(scalar);
}

int integer_compare(Integer left, Integer right) {
    if (left.negative != right.negative) return left.negative ? -1 : 1;
    int order = mpn_cmp(left.magnitude, right.magnitude, INTEGER_LIMBS);
    return left.negative ? -order : order;
}

int integer_compare_items(const void *left, const void *right) {
    return integer_compare(*(const Integer *)left, *(const Integer *)right);
}

Integer integer_negate(Integer value) {
    value.negative = !value.negative && integer_magnitude_bits(value);
    return value;
}

static Integer combine(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Integer left, Integer right) {
    mpz_t left_storage;
    mpz_t right_storage;
    mpz_t result;
    mpz_init(result);
    operation(result, view(left_storage, &left), view(right_storage, &right));
    return finish(result);
}

Integer integer_add(Integer left, Integer right) {
    return combine(mpz_add, left, right);
}

Integer integer_multiply(Integer left, Integer right) {
    return combine(mpz_mul, left, right);
}

Integer integer_divide_down(Integer dividend, Integer divisor) {
    return combine(mpz_fdiv_q, dividend, divisor);
}

Integer integer_common_multiple(Integer left, Integer right) {
    return combine(mpz_lcm, left, right);
}
