// Multiplication and shifts of integers twice as wide as the machine's, under the names by which LLVM calls for them.
#include <stdbool.h>
#include <stdint.h>

#if defined(__wasm__)
typedef uint64_t Word;
typedef int64_t SignedWord;
typedef unsigned __int128 Wide;
#define NAMED(arm, gnu) __asm__("__" gnu "ti3")
#else
typedef uint32_t Word;
typedef int32_t SignedWord;
typedef uint64_t Wide;
#ifdef __arm__
#define NAMED(arm, gnu) __asm__("__aeabi_" arm)
#else
#define NAMED(arm, gnu) __asm__("__" gnu "di3")
#endif
#endif

enum { BITS = 8 * sizeof(Word), HALF_BITS = BITS / 2 };

Wide multiply(Wide x, Wide y) NAMED("lmul", "mul");
Wide shift_left(Wide x, int count) NAMED("llsl", "ashl");
Wide shift_right(Wide x, int count) NAMED("llsr", "lshr");
Wide shift_right_signed(Wide x, int count) NAMED("lasr", "ashr");

static Word high(Wide x) {
    return (Word)(x >> BITS);
}

static Wide join(Word upper, Word lower) {
    return (Wide)upper << BITS | lower;
}

// The optimiser would see that this is a multiplication, and make it call itself.
__attribute__((optnone, noinline)) Wide multiply(Wide x, Wide y) {
    Word mask = ((Word)1 << HALF_BITS) - 1;
    Word x_low = (Word)x & mask;
    Word y_low = (Word)y & mask;
    Word x_high = (Word)x >> HALF_BITS;
    Word y_high = (Word)y >> HALF_BITS;
    Word first = x_high * y_low + (x_low * y_low >> HALF_BITS);
    Word second = x_low * y_high + (first & mask);
    Word carried = x_high * y_high + (first >> HALF_BITS) + (second >> HALF_BITS);
    return join(carried + high(x) * (Word)y + (Word)x * high(y), (Word)x * (Word)y);
}

Wide shift_left(Wide x, int count) {
    if (count >= BITS) return join((Word)x << (count - BITS), 0);
    return count ? join(high(x) << count | (Word)x >> (BITS - count), (Word)x << count) : x;
}

Wide shift_right(Wide x, int count) {
    if (count >= BITS) return high(x) >> (count - BITS);
    return count ? join(high(x) >> count, high(x) << (BITS - count) | (Word)x >> count) : x;
}

Wide shift_right_signed(Wide x, int count) {
    return (SignedWord)high(x) < 0 ? ~shift_right(~x, count) : shift_right(x, count);
}

#ifdef __wasm__
__int128 multiply_checked(__int128 x, __int128 y, int *overflows) __asm__("__muloti4");

__int128 multiply_checked(__int128 x, __int128 y, int *overflows) {
    Wide left = x < 0 ? -(Wide)x : (Wide)x;
    Wide right = y < 0 ? -(Wide)y : (Wide)y;
    Wide largest = ((Wide)1 << (2 * BITS - 1)) - ((x < 0) == (y < 0));
    bool are_small = (left | right) >> (BITS - 1) == 0;
    *overflows = !are_small && right && left > largest / right;
    return (__int128)multiply((Wide)x, (Wide)y);
}
#endif
