// Writes DWARF for the functions of one relocatable file: a subprogram, rebased lines and a call frame for each.
#pragma once

#include "lower/link/elf_writer.h"
#include "lower/link/link.h"

// The last two are for filling room: each has a length of four bytes, and then that many.
enum { ABBREVIATION_UNIT = 1, ABBREVIATION_FUNCTION, ABBREVIATION_PADDING, ABBREVIATION_EMPTY_UNIT };

// All that DWARF says of a function. It is a view.
typedef struct {
    Text name;
    uint32_t file; // its number in the unit, from 1
    uint32_t line;
    Text rows; // a line program, from after the address is set to the end of the sequence
    Text frame_common;
    Text frame;
    const OutputSymbol *symbol; // without a section, its value is an address
} DebugFunction;

// A zeroed DebugUnit is empty. Functions that share a section must be neighbours.
typedef struct {
    Array(DebugFunction) functions;
    Array(const CodeFile *) files;
    Map file_numbers; // by address
} DebugUnit;

// Rebases the rows of a piece, which has at least one. The unit grows in the writer's arena.
void debug_information_add(DebugUnit *unit, const ElfWriter *elf, const ObjectCode *code, const Piece *piece,
                           const Place *places, const OutputSymbol *symbol);
// There must be a function.
void debug_information_write(ElfWriter *elf, const LowerOptions *options, const DebugUnit *unit);
