// The command line that links a program, and what its messages mean.
#pragma once

#include "lower/link/link.h"

// It reads an archive of the units from standard input, and writes the executable to standard output. The first word
// is the program's path, and the last is NULL. In the link's arena.
char *const *link_command(const Link *link);
LowerResult link_explain_failure(const Link *link, Text messages);
