// What every suite here shares: a world that lasts for one test, and short names.
#pragma once

#include "world.h"

#include <criterion/criterion.h>

static inline void world_release(World **world) {
    world_destroy(*world);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration
#define WITH_WORLD __attribute__((cleanup(world_release))) World *world = world_create()

#define U8_TYPE scalar_type(SCALAR_U8)
#define U32_TYPE scalar_type(SCALAR_U32)
#define U64_TYPE scalar_type(SCALAR_U64)
#define POINTER_TYPE scalar_type(SCALAR_POINTER)

static inline IrReg u64(Function *function, uint64_t number) {
    return constant(function, SCALAR_U64, number);
}

static inline uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

static inline CteResult expect_failure(Function *root, CteStatus status, const char *words) {
    CteResult result = evaluate(root);
    cr_assert_eq(result.status, status, "status %d, expected %d (%s)", result.status, status, words);
    cr_assert(strstr(result.text.bytes, words), "'%s' does not say '%s'", result.text.bytes, words);
    cr_assert_eq(result.value.objects.count, 0);
    return result;
}
