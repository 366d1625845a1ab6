// Runs ld.lld on units that have been prepared as relocatable ELF files.
#pragma once

#include "lower/link/link.h"

// Creates the file `path`, which the caller removes on failure. The result's text is in the link's arena.
LowerResult lld_link(const Link *link, const char *path);
