// Writes a unit as a relocatable ELF file. Here lines are rebased: Origins and debug information are made from the
// places that the unit's functions have now.
#pragma once

#include "lower/link/debug_information.h"

typedef enum {
    SECTION_CODE,
    SECTION_CONSTANT,
    SECTION_ADDRESSES,
    SECTION_MUTABLE,
    SECTION_ZERO,
    SECTION_KIND_COUNT
} SectionKind;

// Sections, symbols and relocations that are not yet a file. All of it lives in the writer's arena.
typedef struct {
    ElfWriter elf;
    bool separate_sections; // so that the linker can drop what optimisation left unused
    OutputSection *current[SECTION_KIND_COUNT];
    Map origins; // from the address of a PlacedFunction to the number of a symbol, plus one
    Map paths;   // likewise, from the address of a CodeFile
    DebugUnit debug;
} Relocatable;

Relocatable relocatable_begin(const Link *link, Arena *arena);
void relocatable_add_code(Relocatable *file, const PlacedCode *placed);
void relocatable_add_data(Relocatable *file, const CodeData *data);

// The file lives in the arena. Its size is a whole number of words.
Text relocatable_write(const Link *link, const LinkUnit *unit, Arena *arena);
