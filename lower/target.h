// What code generation and linking need to know about each platform that programs can be built for.
#pragma once

#include "core/model/platform.h"

// Each platform has two targets: the second makes position-independent code where the platform has such a thing.
enum { TARGET_PLATFORMS = 11, TARGET_COUNT = 2 * TARGET_PLATFORMS, SYSTEM_CALL_OPERANDS = 7 };

typedef enum { SYSTEM_LINUX, SYSTEM_WASI, SYSTEM_NONE } System;

typedef struct {
    const char *platform;
    void (*initialize)(void); // registers the target with LLVM
    const char *triple;
    const char *cpu;
    const char *features;
    const char *abi;
    const char *c_triple;    // under which its C library is installed
    const char *debian_arch; // in the names of that library's packages

    System system;
    const char *support; // the family of objects from runtime/ that it links with, if any
    bool is_position_independent;
    bool is_thumb; // the address of a function has its low bit set
    uint8_t word_size;
    bool big_endian;
    bool implicit_addends; // relocations keep their addend in the bytes that they patch
    uint16_t elf_machine;
    uint32_t elf_flags;
    uint32_t word_relocation;
    uint32_t relocation_32;

    const char *start;       // assembly that calls __sec_start with the initial stack pointer
    const char *system_call; // without a system, a trap
    const char *system_call_result;
    const char *system_call_operands[SYSTEM_CALL_OPERANDS];
    const char *system_call_clobbers;
    const char *flags; // the constraints by which inline assembly changes the condition codes
} Target;

// Targets live in one static table. A library may end up in a position-independent executable.
const Target *target_for(const Platform *platform, bool is_library);
const Target *target_at(size_t index);
size_t target_index(const Target *target);
