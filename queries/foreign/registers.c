#include "queries/foreign/registers.h"

#include "core/base/array.h"

#include <stdio.h>

// A run of registers, numbered from `first`: those that `names` lists, or else `count` that are spelled `names` and
// their number. Another spelling of the same registers gives the `canonical` prefix of the usual one.
typedef struct {
    const char *names;
    RegisterClass class;
    unsigned widths;
    unsigned first;
    unsigned count;
    const char *canonical;
} Bank;

#define GENERAL(names, widths, ...) {names, REGISTER_GENERAL, widths, __VA_ARGS__}
#define FLOAT(names, widths, ...) {names, REGISTER_FLOAT, widths, __VA_ARGS__}
#define RESERVED(list) {.names = (list), .class = REGISTER_RESERVED}
#define FLAGS {.names = "cc", .class = REGISTER_FLAGS}

// The first bank that has a name wins, and a zeroed one ends the table. The reserved ones hold the stack, the frame or
// the thread.
static const Bank AMD64[] = {
    RESERVED("rsp esp sp spl rbp ebp bp bpl rip"),
    GENERAL("rax rbx rcx rdx rsi rdi r8 r9 r10 r11 r12 r13 r14 r15", 64, 0, 0, NULL),
    GENERAL("eax ebx ecx edx esi edi r8d r9d r10d r11d r12d r13d r14d r15d", 32, 0, 0, NULL),
    GENERAL("ax bx cx dx si di r8w r9w r10w r11w r12w r13w r14w r15w", 16, 0, 0, NULL),
    GENERAL("al bl cl dl sil dil r8b r9b r10b r11b r12b r13b r14b r15b", 8, 0, 0, NULL),
    GENERAL("ah bh ch dh", 8, 0, 0, NULL),
    FLOAT("xmm", 32 + 64 + 128, 0, 16, NULL),
    FLAGS,
    {0},
};

static const Bank ARM64[] = {
    RESERVED("sp wsp xzr wzr fp x29 w29"),
    GENERAL("x30 lr", 64, 30, 0, "lr"),
    GENERAL("x", 64, 0, 29, NULL),
    GENERAL("w", 32, 0, 31, NULL),
    FLOAT("s", 32, 0, 32, NULL),
    FLOAT("d", 64, 0, 32, NULL),
    FLOAT("q", 128, 0, 32, NULL),
    FLOAT("v", 128, 0, 32, "q"),
    FLAGS,
    {0},
};

#define RISCV_GENERAL(bits)                                                                                            \
    RESERVED("zero sp gp tp s0 fp x0 x2 x3 x4 x8"), GENERAL("x", bits, 0, 32, NULL),                                   \
        GENERAL("ra - - - t0 t1 t2 - s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6", bits, 1, \
                0, "x")

static const Bank RISCV32[] = {RISCV_GENERAL(32), {0}};

static const Bank RISCV64[] = {
    RISCV_GENERAL(64),
    FLOAT("f", 32 + 64, 0, 32, NULL),
    FLOAT("ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 "
          "fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11",
          32 + 64, 0, 0, "f"),
    {0},
};

static const Bank S390X[] = {
    RESERVED("r11 r15"), GENERAL("r", 64, 0, 15, NULL), FLOAT("f", 32 + 64, 0, 16, NULL), FLAGS, {0},
};

static const Bank ARMV7[] = {
    RESERVED("r11 fp r13 sp r15 pc"),
    GENERAL("r14 lr", 32, 14, 0, "lr"),
    GENERAL("r", 32, 0, 13, NULL),
    GENERAL("ip", 32, 12, 0, "r"),
    FLOAT("s", 32, 0, 32, NULL),
    FLOAT("d", 64, 0, 16, NULL),
    FLAGS,
    {0},
};

// Thumb's frame is in r7, and floating point is in software.
static const Bank CORTEX_M[] = {
    RESERVED("r7 r13 sp r15 pc"),
    GENERAL("r14 lr", 32, 14, 0, "lr"),
    GENERAL("r", 32, 0, 13, NULL),
    GENERAL("ip", 32, 12, 0, "r"),
    FLAGS,
    {0},
};

static const Bank STACK_MACHINE[] = {{0}};

static const Bank *banks_of(const Platform *platform) {
    switch (platform->abi) {
    case ABI_SYSV64: return AMD64;
    case ABI_AAPCS64: return ARM64;
    case ABI_AAPCS32: return platform_is_bare(platform) ? CORTEX_M : ARMV7;
    case ABI_RISCV_LP64D: return RISCV64;
    case ABI_RISCV_ILP32: return RISCV32;
    case ABI_S390X: return S390X;
    case ABI_WASM: break;
    }
    return STACK_MACHINE;
}

// The register's number, or -1.
static int number_in(const Bank *bank, const char *name) {
    for (unsigned number = 0; number < bank->count; number++) {
        char spelling[16];
        snprintf(spelling, sizeof spelling, "%s%u", bank->names, number);
        if (strcmp(spelling, name) == 0) return (int)number;
    }
    int number = (int)bank->first;
    for (const char *word = bank->names; !bank->count && *word; number++) {
        size_t size = strcspn(word, " ");
        if (text_equal((Text){word, size}, text_of(name))) return number;
        word += size + (word[size] == ' ');
    }
    return -1;
}

bool machine_register_find(const Platform *platform, const char *name, MachineRegister *found) {
    const Bank *banks = banks_of(platform);
    for (const Bank *bank = banks; bank->names; bank++) {
        int number = number_in(bank, name);
        if (number < 0) continue;
        bool is_link = bank->canonical && strcmp(bank->canonical, "lr") == 0;
        bool is_pair = banks == ARMV7 && bank->widths == 64; // d0 is s0 and s1
        *found = (MachineRegister){.class = bank->class, .widths = bank->widths};
        found->cells = is_pair ? (uint64_t)3 << (2 * number) : (uint64_t)1 << (is_link ? (int)bank->first : number);
        if (bank->canonical && !is_link) {
            snprintf(found->name, sizeof found->name, "%s%d", bank->canonical, number);
        } else {
            snprintf(found->name, sizeof found->name, "%s", is_link ? "lr" : name);
        }
        return true;
    }
    return false;
}
