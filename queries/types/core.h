// Tags for the library types that the compiler knows.
#pragma once

typedef enum {
    CORE_NONE,
#define CORE(tag, declared, spelled) tag,
#include "queries/types/core.def"
#undef CORE
    CORE_COUNT
} CoreType;

enum { VARIANT_NONE = 0, VARIANT_SOME = 1, VARIANT_OK = 0, VARIANT_ERR = 1 };

const char *core_declared_name(CoreType core);
const char *core_spelling(CoreType core);
