// The sections of an executable that the server links itself, and the headers that place them in its file.
#pragma once

#include "lower/link/image/region.h"

#include <elf.h>

typedef enum {
    REGION_HEADERS, // it has the number of ELF's null section
    REGION_CODE,
    REGION_CONSTANTS,
    REGION_VARIABLES,
    REGION_ZEROS,
    REGION_ABBREVIATIONS,
    REGION_DEBUG_ENTRIES,
    REGION_RANGES,
    REGION_LINES,
    REGION_FRAMES,
    REGION_SYMBOLS,
    REGION_NAMES,
    REGION_COUNT
} RegionKind;

typedef struct {
    const char *name;
    uint32_t type;
    uint32_t flags;
    uint32_t address; // far enough from the next that growing never moves anything; 0 if it is not loaded
    uint32_t size_limit;
} SectionInfo;

extern const SectionInfo SECTIONS[REGION_COUNT];

// A zeroed Sections is empty.
typedef struct {
    Region regions[REGION_COUNT];
    uint64_t file_offsets[REGION_COUNT + 1]; // the last is the file's size
} Sections;

// REGION_COUNT if there is none of this name.
RegionKind sections_find(const char *name);

// Brings the headers up to date. Each section has some room to grow in the file; if one has outgrown it, all are given
// new offsets and the result is true.
bool sections_write_headers(Sections *sections, uint64_t entry_point);
