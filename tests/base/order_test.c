#include "core/base/order.h"

#include <criterion/criterion.h>
#include <stdint.h>

static int compare_words(const void *left, const void *right) {
    return ORDER_OF(*(const uint64_t *)left, *(const uint64_t *)right);
}

Test(order, the_distinct_items_come_first_and_ascend) {
    uint64_t words[] = {UINT64_MAX, 3, 0, 3, UINT64_MAX, 3};
    cr_assert_eq(order_distinct(words, 6, sizeof *words, compare_words), 3);
    cr_assert(words[0] == 0 && words[1] == 3 && words[2] == UINT64_MAX);
    cr_assert_eq(order_distinct(NULL, 0, sizeof *words, compare_words), 0);
}
