#include "lower/link/support.h"

//    family   source          is start-up code
#define ARM_OBJECTS(OBJECT, family)                                                                                    \
    OBJECT(family, floats, false)                                                                                      \
    OBJECT(family, integers, false)                                                                                    \
    OBJECT(family, arm_calls, false)                                                                                   \
    OBJECT(family, start_cortex_m, true)
#define OBJECTS(OBJECT)                                                                                                \
    ARM_OBJECTS(OBJECT, armv6m)                                                                                        \
    ARM_OBJECTS(OBJECT, armv7m)                                                                                        \
    OBJECT(riscv32, floats, false)                                                                                     \
    OBJECT(riscv32, integers, false)                                                                                   \
    OBJECT(riscv32, start_riscv32, true)                                                                               \
    OBJECT(wasm32, integers, false)

#define EMBED(family, source, starts)                                                                                  \
    __asm__(".pushsection .rodata\n"                                                                                   \
            "support_" #family "_" #source ":\n"                                                                       \
            ".incbin \"" SECD_RUNTIME_DIRECTORY "/" #family "-" #source ".o\"\n"                                       \
            "support_" #family "_" #source "_end:\n"                                                                   \
            ".popsection");                                                                                            \
    extern const char support_##family##_##source[], support_##family##_##source##_end[];
OBJECTS(EMBED)

#define DESCRIBE(family, source, starts)                                                                               \
    {#family, support_##family##_##source, support_##family##_##source##_end, starts},
static const struct {
    const char *family;
    const char *start;
    const char *end;
    bool is_start_up;
} SUPPORT[] = {OBJECTS(DESCRIBE)};

void support_add_units(Link *link) {
    for (size_t i = 0; i < COUNT_OF(SUPPORT) && link->target->support; i++) {
        if (strcmp(SUPPORT[i].family, link->target->support) != 0) continue;
        if (SUPPORT[i].is_start_up && link->product != PRODUCT_IMAGE) continue;
        link_add_object(link, (Text){SUPPORT[i].start, (size_t)(SUPPORT[i].end - SUPPORT[i].start)});
    }
}
