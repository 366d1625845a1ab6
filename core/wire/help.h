// The text of `secc help`, made from the table of commands.
#pragma once

#include "core/base/text.h"
#include "core/wire/commands.h"

// Describes one command, or secc as a whole if `topic` is COMMAND_COUNT.
void help_print(TextBuffer *out, Command topic);

typedef struct {
    const char *name, *summary;
} HelpVariable;

// The environment variables that secc reads. The last has no name.
extern const HelpVariable HELP_VARIABLES[];
