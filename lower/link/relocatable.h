// Writes a unit as a relocatable ELF file. Here lines are rebased: Origins and debug information are made from the
// places that the unit's functions have now.
#pragma once

#include "lower/link/link.h"

// The file lives in the arena. Its size is a whole number of words.
Text relocatable_write(const Link *link, const LinkUnit *unit, Arena *arena);
