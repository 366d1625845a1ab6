#include "lower/cache.h"

#include <criterion/criterion.h>

static const char KILOBYTE[1024] = "contents";

static CacheKey key_of(uint64_t identity, uint64_t version) {
    return (CacheKey){{identity, 0}, {version, 0}};
}

static void add(Cache *cache, CacheKey key) {
    cache_release(cache, cache_insert(cache, key, (Text){KILOBYTE, sizeof KILOBYTE}));
}

static bool holds(Cache *cache, CacheKey key) {
    CacheEntry *entry = cache_find(cache, key);
    bool found = entry != NULL;
    cache_release(cache, entry);
    return found;
}

Test(cache, drops_the_least_recently_used_but_not_from_under_a_holder) {
    enum { LIMIT = 500 * sizeof KILOBYTE };
    Cache *cache = cache_create(LIMIT);
    CacheEntry *held = cache_insert(cache, key_of(0, 0), TEXT("held"));
    for (uint64_t i = 1; i <= 1000; i++) {
        add(cache, key_of(i, 0));
        cr_assert(holds(cache, key_of(1, 0)));
    }
    cr_expect_leq(cache_bytes_held(cache), LIMIT);
    cr_expect(holds(cache, key_of(900, 0)));
    cr_expect_not(holds(cache, key_of(0, 0)) || holds(cache, key_of(2, 0)));
    cr_expect(text_equal(cache_entry_bytes(held), TEXT("held")));
    cache_release(cache, held);
    cache_destroy(cache);
}

Test(cache, a_new_version_replaces_the_old) {
    Cache *cache = cache_create(SIZE_MAX);
    add(cache, key_of(1, 1));
    size_t bytes = cache_bytes_held(cache);
    add(cache, key_of(1, 2));
    cr_expect(holds(cache, key_of(1, 2)) && !holds(cache, key_of(1, 1)));
    cr_expect_eq(cache_bytes_held(cache), bytes);
    cache_destroy(cache);
}
