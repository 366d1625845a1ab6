#include "core/model/platform.h"

#include "core/base/array.h"

#define PLATFORM(os, arch, ...) {os "-" arch, os, arch, __VA_ARGS__}

static const Platform PLATFORMS[] = {
    PLATFORM("linux", "amd64", 64, 16, 4096, ABI_SYSV64, false),
    PLATFORM("linux", "arm64", 64, 16, 4096, ABI_AAPCS64, false),
    PLATFORM("linux", "riscv64", 64, 16, 4096, ABI_RISCV_LP64D, false),
    PLATFORM("linux", "s390x", 64, 8, 4096, ABI_S390X, true),
    PLATFORM("linux", "armv7", 32, 8, 4096, ABI_AAPCS32, false),
    PLATFORM("unknown", "wasm32", 32, 16, 4096, ABI_WASM, false),
    PLATFORM("baremetal", "cortex-m0", 32, 8, 256, ABI_AAPCS32, false),
    PLATFORM("baremetal", "cortex-m3", 32, 8, 256, ABI_AAPCS32, false),
    PLATFORM("baremetal", "cortex-m4", 32, 8, 256, ABI_AAPCS32, false),
    PLATFORM("baremetal", "cortex-m7", 32, 8, 256, ABI_AAPCS32, false),
    PLATFORM("baremetal", "riscv32", 32, 8, 256, ABI_RISCV_ILP32, false),
};

static const char *const UNSUPPORTED[] = {
    "linux-armv6",   "macos-amd64",    "macos-arm64",        "windows-amd64",      "windows-arm64", "openbsd-amd64",
    "openbsd-arm64", "netbsd-amd64",   "netbsd-arm64",       "freebsd-amd64",      "freebsd-arm64", "freebsd-armv7",
    "rtems-any",     "unknown-wasm64", "freertos-cortex-m4", "freertos-cortex-m7", "zephyr-any",
};

const Platform *platform_at(size_t index) {
    return index < COUNT_OF(PLATFORMS) ? &PLATFORMS[index] : NULL;
}

size_t platform_index(const Platform *platform) {
    return (size_t)(platform - PLATFORMS);
}

const Platform *platform_named(Text name) {
    for (size_t i = 0; i < COUNT_OF(PLATFORMS); i++) {
        if (text_equal(name, text_of(PLATFORMS[i].name))) return &PLATFORMS[i];
    }
    return NULL;
}

const Platform *platform_host(void) {
#if defined(__x86_64__)
    return platform_named(TEXT("linux-amd64"));
#elif defined(__aarch64__)
    return platform_named(TEXT("linux-arm64"));
#else
#error "secd runs on x86-64 and AArch64 Linux"
#endif
}

bool platform_is_unsupported(Text name) {
    for (size_t i = 0; i < COUNT_OF(UNSUPPORTED); i++) {
        if (text_equal(name, text_of(UNSUPPORTED[i]))) return true;
    }
    return false;
}

static const char *name_at(size_t index) {
    return index < COUNT_OF(PLATFORMS) ? PLATFORMS[index].name : UNSUPPORTED[index - COUNT_OF(PLATFORMS)];
}

enum { NAME_COUNT = COUNT_OF(PLATFORMS) + COUNT_OF(UNSUPPORTED) };

bool platform_knows_os(const char *os) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (text_equal(text_of(os), (Text){name_at(i), strcspn(name_at(i), "-")})) return true;
    }
    return false;
}

bool platform_knows_arch(const char *arch) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (platform_arch_matches(arch, strchr(name_at(i), '-') + 1)) return true;
    }
    return false;
}

static bool is_cortex_m(const char *name) {
    return text_starts_with(text_of(name), TEXT("cortex-m"));
}

bool platform_arch_matches(const char *wanted, const char *arch) {
    if (strcmp(wanted, "arm32") != 0) return strcmp(wanted, arch) == 0;
    return is_cortex_m(arch) || text_starts_with(text_of(arch), TEXT("armv"));
}

// Processors have no catalogue, but those that name an architecture are known.
bool platform_has_cpu(const char *arch, const char *cpu) {
    if (is_cortex_m(arch)) return text_starts_with(text_of(cpu), text_of(arch));
    return !is_cortex_m(cpu) || strcmp(arch, "arm32") == 0;
}
