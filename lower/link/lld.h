// Runs ld.lld on units that have been prepared as relocatable ELF files.
#pragma once

#include "lower/link/link.h"

// Creates the file `path`, which the caller removes on failure. The result's text is in the link's arena.
LowerResult lld_link(const Link *link, const char *path);
// Runs it or one of its companions. Standard output becomes the new file `path`, or is dropped if that is NULL.
LowerResult lld_run_tool(const Link *link, char *const *command, Text input, const char *path);
