// Comparing and sorting.
#pragma once

#include <stddef.h>

// -1, 0 or 1, for numbers of any type. It evaluates each twice.
#define ORDER_OF(left, right) (((left) > (right)) - ((left) < (right)))

// Sorts, and keeps one of each run of equal items. Gives how many remain; they come first.
size_t order_distinct(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

// The same for an Array.
#define ORDER_DISTINCT(array, compare)                                                                                 \
    ((array)->count = order_distinct((array)->items, (array)->count, sizeof *(array)->items, compare))

// Compares two of type Text.
int order_texts(const void *left, const void *right);
