// Calls written.sec, and prints each result that differs from C's own.
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char tag;
    va_list arguments;
    const char *format;
} Message;

void compare(void); // NOLINT(misc-use-internal-linkage): Sec calls it

size_t message_size(void);
Message message_of(const char *format, va_list list);
void print_twice(char *to, Message *message);
long double operate(int operation, long double left, long double right);
int relations(long double left, long double right);
long double from_double(double value);
long double from_integer(int64_t value);
float to_float(long double value);
int64_t to_integer(long double value);
double to_double(long double value);
void spell(char *to, long double value);

static long double left, right;

#define EXPECT(holds) ((holds) ? 0 : printf("%s, for %La and %La\n", #holds, left, right))

static void compare_lists(const char *format, ...) {
    va_list list;
    va_start(list, format);
    Message message = message_of(format, list);
    char text[128];
    print_twice(text, &message);
    EXPECT(message_size() == sizeof message);
    EXPECT(strcmp(text, "7 2.5 0.25 end;7 2.5 0.25 end;") == 0);
    va_end(list);
}

// Long runs of equal bits lead to ties and carries.
static uint64_t random_word(void) {
    uint64_t word = (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
    word = lrand48() % 2 ? word : word << lrand48() % 64;
    return lrand48() % 4 ? word : ~word;
}

static long double random_value(void) {
    static const long double EDGES[] = {0, 1, INFINITY, NAN, LDBL_MAX, LDBL_MIN, LDBL_TRUE_MIN, DBL_MAX, 0x1p63L};
    static const int CENTRES[] = {0, 0, 0, -64, -200, -1100, 1000, LDBL_MIN_EXP - 100, LDBL_MAX_EXP - 100};
    long double value =
        ldexpl(random_word() + ldexpl(random_word(), -64), CENTRES[lrand48() % 9] + lrand48() % 140 - 70);
    if (lrand48() % 5 == 0) value = EDGES[lrand48() % 9];
    return lrand48() % 2 ? value : -value;
}

static int is_same(long double one, long double other) {
    return isnan(one) ? isnan(other) : one == other && !signbit(one) == !signbit(other);
}

static void compare_arithmetic(void) {
    long double results[] = {left + right, left - right, left * right, left / right, fmodl(left, right), -left};
    for (int i = 0; i < 6; i++) EXPECT(is_same(operate(i, left, right), results[i]));
    int found = (left < right) << 6 | (left <= right) << 5 | (left == right) << 4 | (left != right) << 3 |
                (left >= right) << 2 | (left > right) << 1 | (left != 0);
    EXPECT(relations(left, right) == found);
}

static void compare_conversions(void) {
    int64_t whole = (int64_t)random_word();
    EXPECT(is_same(from_integer(whole), whole));
    EXPECT(is_same(from_double((double)left), (double)left));
    EXPECT(is_same(to_float(left), isfinite(left) && fabsl(left) > FLT_MAX ? 1 : (float)left));
    EXPECT(is_same(to_double(left), isfinite(left) && fabsl(left) > DBL_MAX ? 1 : (double)left));
    EXPECT(to_integer(left) == (truncl(left) >= -0x1p63L && left < 0x1p63L ? (int64_t)left : 1));
}

static int significant_digits(const char *text) {
    int count = 0;
    int nonzero = 0;
    for (; *text != ' ' && *text != 'e'; text++) {
        count += *text >= (count ? '0' : '1');
        if (*text >= '1') nonzero = count;
    }
    return nonzero;
}

static void compare_text(void) {
    char text[128];
    char expected[64];
    char *formatted = NULL;
    spell(text, left);
    EXPECT(is_same(strtold(text, &formatted), left));
    if (!isfinite(left)) return;
    snprintf(expected, sizeof expected, " %.40LE", left);
    EXPECT(strncmp(formatted, expected, strcspn(expected, "E") + 2) == 0);
    if (significant_digits(text) < 2) return;
    snprintf(expected, sizeof expected, "%.*Le", significant_digits(text) - 2, left);
    EXPECT(strtold(expected, NULL) != left);
}

void compare(void) {
    compare_lists("%d %g %Lg %s;", 7, 2.5, 0.25L, "end");
    srand48(SEED);
    for (int i = 0; i < 1000; i++) {
        left = random_value();
        right = i % 8 ? random_value() : nextafterl(left, i % 16 ? left : 0);
        compare_arithmetic();
        compare_conversions();
        if (i % 16 == 0) compare_text();
    }
    puts("done");
}
