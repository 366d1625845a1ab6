// A unit's DWARF in an image: one block of each debug section. Tools read three of those sections from end to end, so
// the room in a block, and a block that is free, are made valid DWARF that says nothing.
#pragma once

#include "lower/link/debug_information.h"
#include "lower/link/image/sections.h"

// A zeroed DebugBlocks holds nothing.
typedef struct {
    Block blocks[REGION_COUNT];
} DebugBlocks;

// Replaces what the blocks hold. The functions' symbols are addresses; with no functions the blocks are released.
void debug_blocks_write(Sections *sections, DebugBlocks *blocks, const Link *link, const DebugUnit *unit,
                        Arena *scratch);
