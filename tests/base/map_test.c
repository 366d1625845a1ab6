#include "core/base/map.h"

#include <criterion/criterion.h>

Test(map, an_absent_key_has_the_value_zero) {
    Arena arena = {0};
    Map map = {0};
    cr_assert_eq(map_get(&map, 7), 0);
    *map_slot(&arena, &map, 8) = 1;
    cr_assert_eq(map_get(&map, 7), 0);
    cr_assert_eq(*map_slot(&arena, &map, 7), 0);
    arena_free(&arena);
}

Test(map, a_set_says_which_keys_are_new) {
    Arena arena = {0};
    Map set = {0};
    cr_assert(map_add(&arena, &set, 7));
    cr_assert_not(map_add(&arena, &set, 7));
    cr_assert(map_get(&set, 7) && !map_get(&set, 8));
    arena_free(&arena);
}

Test(map, values_survive_growth_and_keys_are_counted_once) {
    enum { COUNT = 10000 };
    Arena arena = {0};
    Map map = {0};
    for (int round = 0; round < 2; round++) {
        for (uint64_t i = 1; i <= COUNT; i++) *map_slot(&arena, &map, i << 20) += i;
    }
    size_t right = 0;
    for (uint64_t i = 1; i <= COUNT; i++) right += map_get(&map, i << 20) == 2 * i;
    cr_assert_eq(right, COUNT);
    cr_assert_eq(map.count, COUNT);
    arena_free(&arena);
}
