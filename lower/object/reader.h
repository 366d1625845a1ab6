// Reads a relocatable ELF file that LLVM made, in which each function has a section, and cuts ObjectCode out of it.
// Everything lives in the arena or in the file's bytes.
#pragma once

#include "lower/object/encoding.h"
#include "lower/object/object.h"

// The section of a function is this prefix, its number, a dot, and the member that it was made from.
#define FUNCTION_SECTION_PREFIX ".text."

typedef struct {
    Text name;
    uint32_t section;
    uint64_t value;
    uint8_t type;
    bool is_global;
} InputSymbol;

typedef struct {
    uint64_t offset;
    uint32_t type;
    const InputSymbol *symbol;
    int64_t addend;
} InputRelocation;

typedef struct {
    Text name;
    Text bytes;
    uint32_t type;
    uint32_t link;
    uint32_t info;
    uint64_t flags;
    uint64_t alignment;
    uint64_t entry_size;
    Array(InputRelocation) relocations;

    const InputSymbol *function;
    uint32_t member;
    Array(LineRow) rows;
    Text frame_common;
    Text frame;
} InputSection;

typedef struct {
    const Target *target;
    Arena *arena;
    Array(InputSection) sections;
    Array(InputSymbol) symbols;
    Array(uint32_t) functions; // their sections, by number
    Text whole;                // of a WebAssembly object, which is not taken apart
} InputObject;

InputObject reader_open(const Target *target, Text file, Arena *arena);

// Gives the sections of functions their rows and frames. A source file's name is the number of its member.
void reader_attach_lines(InputObject *object, const InputSection *debug_line);
void reader_attach_frames(InputObject *object, const InputSection *debug_frame);

// Packs `count` functions from number `first`, with the constants that they use.  Origins count from `first` too.
Text reader_extract(const InputObject *object, size_t first, size_t count);
