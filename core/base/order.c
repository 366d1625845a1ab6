#include "core/base/order.h"

#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

size_t order_distinct(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (!count) return 0;
    qsort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        const char *item = bytes + (i * size);
        if (compare(bytes + ((kept - 1) * size), item)) memmove(bytes + (kept++ * size), item, size);
    }
    return kept;
}

int order_texts(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}
