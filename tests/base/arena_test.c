#include "core/base/array.h"

#include <criterion/criterion.h>
#include <string.h>

Test(arena, rewinding_reuses_memory_and_spares_what_came_before) {
    Arena arena = {0};
    const char *before = arena_copy(&arena, "before", sizeof "before");
    ArenaMark mark = arena_mark(&arena);
    char *first = memset(arena_alloc(&arena, 8), 'x', 8);
    for (size_t size = 1; size < 4 << 20; size *= 3) memset(arena_alloc(&arena, size), 'x', size);
    arena_rewind(&arena, mark);
    cr_assert_eq(arena_alloc(&arena, 8), first);
    cr_assert_arr_eq(first, (char[8]){0}, 8);
    cr_assert_str_eq(before, "before");
    arena_free(&arena);
}

Test(arena, blocks_are_aligned_for_any_type) {
    Arena arena = {0};
    for (size_t size = 0; size < 40; size++) cr_assert_eq((uintptr_t)arena_alloc(&arena, size) % 16, 0);
    arena_free(&arena);
}

Test(arena, only_the_last_block_grows_in_place) {
    Arena arena = {0};
    char *block = arena_copy(&arena, "abc", 4);
    cr_assert_eq(arena_grow(&arena, block, 4, 100), block);
    arena_alloc(&arena, 1);
    char *moved = arena_grow(&arena, block, 100, 200);
    cr_assert_neq(moved, block);
    cr_assert_str_eq(moved, "abc");
    arena_free(&arena);
}

Test(arena, an_array_keeps_its_items_as_it_grows) {
    Arena arena = {0};
    Array(size_t) numbers = {0};
    for (size_t i = 0; i < 10000; i++) ARRAY_PUSH(&arena, &numbers, i);
    size_t in_place = 0;
    FOR_EACH (number, numbers) in_place += *number == (size_t)(number - numbers.items);
    cr_assert_eq(in_place, 10000);
    arena_free(&arena);
}
