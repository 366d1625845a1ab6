// Writes DWARF for the functions of one relocatable file: a subprogram, rebased lines and a call frame for each.
#pragma once

#include "lower/link/elf_writer.h"
#include "lower/link/link.h"

typedef struct {
    const ObjectCode *code;
    const Piece *piece; // it has at least one row
    const Place *places;
    const OutputSymbol *symbol;
} DebugFunction;

typedef Array(DebugFunction) DebugFunctions;

// There must be a function, and those that share a section must be neighbours.
void debug_information_write(ElfWriter *elf, const LowerOptions *options, const DebugFunctions *functions);
