// The format of `c::long_double` where it is wider than a `double`. The library has its arithmetic.
#pragma once

#include "core/model/integer.h"
#include "core/model/platform.h"

static inline unsigned long_double_precision(const Platform *platform) {
    return platform->abi == ABI_SYSV64 ? 64 : 113;
}

// The pattern of the value nearest to ±digits × 10^-scale. False if that is infinite. `digits` ends in a zero byte.
bool long_double_nearest(const Platform *platform, bool is_negative, Text digits, int64_t scale, Integer *pattern);
