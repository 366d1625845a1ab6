// What the scenario tests share: one world, closed after each test, and short ways to assert on it.
#pragma once

#include "world.h"

#include <criterion/criterion.h>
#include <string.h>

static World *world;

static inline void close_world(void) {
    if (world) world_close(world);
}

// Asks for `names`, and asserts that exactly `executed` ran, in that order.
#define ASSERT_RUNS(names, executed)                                                                                   \
    do {                                                                                                               \
        const char *ran = world_ask(world, names);                                                                     \
        cr_assert_str_eq(ran, executed, "ran \"%s\", not \"%s\"", ran, executed);                                      \
    } while (0)

#define ASSERT_RESULT(name, expected) cr_assert_eq(world_answer(world, name)->result, expected)
#define ASSERT_CYCLE(name, members) cr_assert_str_eq(world_answer(world, name)->cycle, members)
