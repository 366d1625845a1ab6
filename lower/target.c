#include "lower/target.h"

#include "core/base/invariant.h"

#include <elf.h>
#include <llvm-c/Target.h>
#include <pthread.h>

#define DEFINE_INITIALIZER(function, Name)                                                                             \
    static void function(void) {                                                                                       \
        LLVMInitialize##Name##TargetInfo();                                                                            \
        LLVMInitialize##Name##Target();                                                                                \
        LLVMInitialize##Name##TargetMC();                                                                              \
        LLVMInitialize##Name##AsmPrinter();                                                                            \
        LLVMInitialize##Name##AsmParser();                                                                             \
    }

DEFINE_INITIALIZER(initialize_x86, X86)
DEFINE_INITIALIZER(initialize_aarch64, AArch64)
DEFINE_INITIALIZER(initialize_riscv, RISCV)
DEFINE_INITIALIZER(initialize_systemz, SystemZ)
DEFINE_INITIALIZER(initialize_arm, ARM)
DEFINE_INITIALIZER(initialize_wasm, WebAssembly)

// Floating point is in software on all four, as parts with and without the unit share each name.
#define CORTEX_M(model, architecture, family)                                                                          \
    {                                                                                                                  \
        .platform = "baremetal-cortex-" model,                                                                         \
        .initialize = initialize_arm,                                                                                  \
        .triple = architecture "-unknown-none-eabi",                                                                   \
        .cpu = "cortex-" model,                                                                                        \
        .features = "+soft-float,-fpregs",                                                                             \
        .abi = "",                                                                                                     \
        .system = SYSTEM_NONE,                                                                                         \
        .support = (family),                                                                                           \
        .is_thumb = true,                                                                                              \
        .word_size = 4,                                                                                                \
        .implicit_addends = true,                                                                                      \
        .elf_machine = EM_ARM,                                                                                         \
        .elf_flags = EF_ARM_EABI_VER5,                                                                                 \
        .word_relocation = R_ARM_ABS32,                                                                                \
        .relocation_32 = R_ARM_ABS32,                                                                                  \
        .system_call = "udf #0",                                                                                       \
        .system_call_result = "r0",                                                                                    \
        .system_call_operands = {"r0", "r1", "r2", "r3"},                                                              \
        .system_call_clobbers = "~{memory}",                                                                           \
        .flags = "~{cc}",                                                                                              \
    }

static const Target PLATFORMS[TARGET_PLATFORMS] = {
    {
        .platform = "linux-amd64",
        .initialize = initialize_x86,
        .triple = "x86_64-unknown-linux-gnu",
        .cpu = "x86-64",
        .features = "",
        .abi = "",
        .c_triple = "x86_64-linux-gnu",
        .debian_arch = "amd64",
        .word_size = 8,
        .elf_machine = EM_X86_64,
        .word_relocation = R_X86_64_64,
        .relocation_32 = R_X86_64_32,
        .start = "xorl %ebp, %ebp\n movq %rsp, %rdi\n call __sec_start",
        .system_call = "syscall",
        .system_call_result = "rax",
        .system_call_operands = {"rax", "rdi", "rsi", "rdx", "r10", "r8", "r9"},
        .system_call_clobbers = "~{rcx},~{r11},~{memory}",
        .flags = "~{dirflag},~{fpsr},~{flags}",
    },
    {
        .platform = "linux-arm64",
        .initialize = initialize_aarch64,
        .triple = "aarch64-unknown-linux-gnu",
        .cpu = "generic",
        .features = "",
        .abi = "",
        .c_triple = "aarch64-linux-gnu",
        .debian_arch = "arm64",
        .word_size = 8,
        .elf_machine = EM_AARCH64,
        .word_relocation = R_AARCH64_ABS64,
        .relocation_32 = R_AARCH64_ABS32,
        .start = "mov x29, xzr\n mov x0, sp\n bl __sec_start",
        .system_call = "svc #0",
        .system_call_result = "x0",
        .system_call_operands = {"x8", "x0", "x1", "x2", "x3", "x4", "x5"},
        .system_call_clobbers = "~{memory}",
        .flags = "~{cc}",
    },
    {
        .platform = "linux-riscv64",
        .initialize = initialize_riscv,
        .triple = "riscv64-unknown-linux-gnu",
        .cpu = "generic-rv64",
        .features = "+m,+a,+f,+d,+c",
        .abi = "lp64d",
        .c_triple = "riscv64-linux-gnu",
        .debian_arch = "riscv64",
        .word_size = 8,
        .elf_machine = EM_RISCV,
        .elf_flags = EF_RISCV_RVC | EF_RISCV_FLOAT_ABI_DOUBLE,
        .word_relocation = R_RISCV_64,
        .relocation_32 = R_RISCV_32,
        .start = "li s0, 0\n mv a0, sp\n call __sec_start",
        .system_call = "ecall",
        .system_call_result = "x10",
        .system_call_operands = {"x17", "x10", "x11", "x12", "x13", "x14", "x15"},
        .system_call_clobbers = "~{memory}",
        .flags = "",
    },
    {
        .platform = "linux-s390x",
        .initialize = initialize_systemz,
        .triple = "s390x-unknown-linux-gnu",
        .cpu = "z13", // on earlier ones, 128-bit shifts are calls of libgcc
        .features = "",
        .abi = "",
        .c_triple = "s390x-linux-gnu",
        .debian_arch = "s390x",
        .word_size = 8,
        .big_endian = true,
        .elf_machine = EM_S390,
        .word_relocation = R_390_64,
        .relocation_32 = R_390_32,
        .start = "lgr %r2, %r15\n aghi %r15, -160\n brasl %r14, __sec_start",
        .system_call = "svc 0",
        .system_call_result = "r2",
        .system_call_operands = {"r1", "r2", "r3", "r4", "r5", "r6", "r7"},
        .system_call_clobbers = "~{memory}",
        .flags = "~{cc}",
    },
    {
        .platform = "linux-armv7",
        .initialize = initialize_arm,
        .triple = "armv7-unknown-linux-gnueabihf",
        .cpu = "generic",
        .features = "+vfp3d16,-d32,-neon",
        .abi = "",
        .c_triple = "arm-linux-gnueabihf",
        .debian_arch = "armhf",
        .word_size = 4,
        .implicit_addends = true,
        .elf_machine = EM_ARM,
        .elf_flags = EF_ARM_EABI_VER5,
        .word_relocation = R_ARM_ABS32,
        .relocation_32 = R_ARM_ABS32,
        .start = "mov r11, #0\n mov r0, sp\n bl __sec_start",
        .system_call = "svc #0",
        .system_call_result = "r0",
        .system_call_operands = {"r7", "r0", "r1", "r2", "r3", "r4", "r5"},
        .system_call_clobbers = "~{memory}",
        .flags = "~{cc}",
    },
    {
        .platform = "unknown-wasm32",
        .initialize = initialize_wasm,
        .triple = "wasm32-unknown-wasip1",
        .cpu = "mvp",
        .features = "+bulk-memory,+bulk-memory-opt,+mutable-globals,+nontrapping-fptoint,+sign-ext",
        .abi = "",
        .system = SYSTEM_WASI,
        .support = "wasm32",
        .word_size = 4,
        .flags = "",
    },
    CORTEX_M("m0", "thumbv6m", "armv6m"),
    CORTEX_M("m3", "thumbv7m", "armv7m"),
    CORTEX_M("m4", "thumbv7em", "armv7m"),
    CORTEX_M("m7", "thumbv7em", "armv7m"),
    {
        .platform = "baremetal-riscv32",
        .initialize = initialize_riscv,
        .triple = "riscv32-unknown-none-elf",
        .cpu = "generic-rv32",
        .features = "+m,+a,+c,+zicsr",
        .abi = "ilp32",
        .system = SYSTEM_NONE,
        .support = "riscv32",
        .word_size = 4,
        .elf_machine = EM_RISCV,
        .elf_flags = EF_RISCV_RVC,
        .word_relocation = R_RISCV_32,
        .relocation_32 = R_RISCV_32,
        .system_call = "unimp",
        .system_call_result = "x10",
        .system_call_operands = {"x10", "x11", "x12", "x13"},
        .system_call_clobbers = "~{memory}",
        .flags = "",
    },
};

static Target targets[TARGET_COUNT];
static pthread_once_t targets_made = PTHREAD_ONCE_INIT;

static void make_targets(void) {
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        targets[i] = PLATFORMS[i / 2];
        targets[i].is_position_independent = i % 2 && targets[i].system == SYSTEM_LINUX;
    }
}

const Target *target_for(const Platform *platform, bool is_library) {
    for (size_t i = 0; i < TARGET_PLATFORMS; i++) {
        if (strcmp(PLATFORMS[i].platform, platform->name) == 0) return target_at(2 * i + is_library);
    }
    INVARIANT_FAIL("a platform has no target");
}

const Target *target_at(size_t index) {
    pthread_once(&targets_made, make_targets);
    return &targets[index];
}

size_t target_index(const Target *target) {
    return (size_t)(target - targets);
}
