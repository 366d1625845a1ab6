// Builds a relocatable ELF file of either class and byte order. Everything lives in the writer's arena.
#pragma once

#include "core/base/array.h"
#include "core/base/map.h"
#include "lower/object/encoding.h"

typedef struct OutputSection OutputSection;

typedef struct {
    Text name;
    const OutputSection *section; // NULL while it is undefined
    uint64_t value;
    uint64_t size;
    uint8_t type;
    bool is_global;
    uint32_t index; // set by elf_finish
} OutputSymbol;

typedef struct {
    uint64_t offset;
    uint32_t type;
    const OutputSymbol *symbol;
    int64_t addend;
} OutputRelocation;

struct OutputSection {
    const char *name;
    uint32_t type;
    uint32_t flags;
    uint32_t index;
    uint32_t link;
    uint32_t info;
    uint64_t alignment;
    uint64_t entry_size;
    Encoder contents;
    uint64_t zero_size; // of a section that takes no room in the file
    Array(OutputRelocation) relocations;
    OutputSymbol *start; // made on demand
};

// Start one as `ElfWriter writer = {.target = target, .arena = arena}`.
typedef struct {
    const Target *target;
    Arena *arena;
    Array(OutputSection *) sections;
    Array(OutputSymbol *) symbols;
    Map globals;
} ElfWriter;

OutputSection *elf_add_section(ElfWriter *writer, const char *name, uint32_t type, uint32_t flags);
uint64_t elf_section_size(const OutputSection *section);
// Pads the section to the alignment, and returns its size then.
uint64_t elf_align(OutputSection *section, uint64_t alignment);

OutputSymbol *elf_section_start(ElfWriter *writer, OutputSection *section);
// A local symbol that the linker leaves out of the executable.
OutputSymbol *elf_label(ElfWriter *writer, const OutputSection *section, uint64_t offset);
// The global symbol of this spelling, which is undefined until it is given a section.
OutputSymbol *elf_global(ElfWriter *writer, Text spelling);

void elf_relocate(ElfWriter *writer, OutputSection *section, OutputRelocation relocation);
// Makes the `size` bytes at `offset` hold an address.
void elf_set_address(ElfWriter *writer, OutputSection *section, uint64_t offset, unsigned size,
                     const OutputSymbol *symbol, uint64_t addend);
void elf_append_address(ElfWriter *writer, OutputSection *section, unsigned size, const OutputSymbol *symbol,
                        uint64_t addend);

Text elf_finish(ElfWriter *writer);
