// The text of `secc help`, made from the table of commands.
#pragma once

#include "core/wire/command_line.h"

// Answers `help`, `--version` and `diagnostics`, which need no server. False for any other command.
bool help_answer(TextBuffer *out, const CommandLine *line, Diagnostics *diagnostics);

typedef struct {
    const char *name, *summary;
} HelpVariable;

// The environment variables that secc reads. The last has no name.
extern const HelpVariable HELP_VARIABLES[];
