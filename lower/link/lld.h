// Runs ld.lld on units that have been prepared as relocatable ELF files.
#pragma once

#include "lower/link/link.h"

// The bytes that these give, and the result's text, are in the link's arena.
LowerResult lld_link(const Link *link, Text *linked);
// Runs it or one of its companions as a filter, which finds `input` at /proc/self/fd/0 and `list` at /proc/self/fd/3.
LowerResult lld_run_tool(const Link *link, char *const *command, Text input, Text list, Text *output);
