// The platforms that Sec names, and the facts about each that semantics and code generation need.
#pragma once

#include "core/base/text.h"

#include <stdint.h>

typedef enum { ABI_SYSV64, ABI_AAPCS64, ABI_AAPCS32, ABI_RISCV_LP64D, ABI_RISCV_ILP32, ABI_S390X, ABI_WASM } CAbi;

typedef struct {
    const char *name; // as --target spells it
    const char *os;
    const char *arch;
    uint32_t pointer_bits;     // also the width of int, uint and float
    uint32_t scalar_alignment; // no scalar aligns to more
    uint32_t max_alignment;
    CAbi abi;
    bool big_endian;
} Platform;

static inline bool platform_is_bare(const Platform *platform) {
    return strcmp(platform->os, "baremetal") == 0;
}

// Platforms live in one static table, so pointers to them can be compared. NULL past the end of the table.
const Platform *platform_at(size_t index);
size_t platform_index(const Platform *platform);
const Platform *platform_named(Text name);
const Platform *platform_host(void);
// Whether Sec knows a platform of this name that we have no facts for.
bool platform_is_unsupported(Text name);

// The names that a selector or a manifest may use, whether or not we build for them.
bool platform_knows_os(const char *os);
bool platform_knows_arch(const char *arch);
// Whether `arch` is the architecture `wanted`, or of the family `arm32` if that is wanted.
bool platform_arch_matches(const char *wanted, const char *arch);
// False if the processor is known to be of another architecture.
bool platform_has_cpu(const char *arch, const char *cpu);
