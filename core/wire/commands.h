// The commands and options of secc, as commands.def lists them. Both tables are static.
#pragma once

#include <stdbool.h>

typedef enum {
#define COMMAND(code, ...) COMMAND_##code,
#define OPTION(...)
#include "core/wire/commands.def"
#undef COMMAND
#undef OPTION
    COMMAND_COUNT
} Command;

typedef enum {
#define COMMAND(...)
#define OPTION(code, ...) OPTION_##code,
#include "core/wire/commands.def"
#undef COMMAND
#undef OPTION
    OPTION_COUNT
} Option;

enum {
    TRAIT_COMPILES = 1 << 0,
    TRAIT_WRITES = 1 << 1,
    TRAIT_DESCRIBES = 1 << 2,
    TRAIT_TESTS = 1 << 6,
    TRAIT_DRAWS = 1 << 12,
    TRAIT_PLANS = 1 << 20,
    TRAIT_CREATES = 1 << 21,
    TRAIT_TENDS = 1 << 22, // it is a job for a workspace, though it compiles nothing
    TRAIT_MAKES = 1 << 25,
    TRAIT_FORMATS = 1 << 26,
    TRAIT_SERVES = 1 << 27,

};

typedef struct {
    const char *name;
    const char *operands;
    unsigned traits;
    const char *summary;
} CommandInfo;

typedef struct {
    const char *name;
    char letter;
    const char *value; // NULL if it takes none
    unsigned traits;
    const char *summary;
} OptionInfo;

const CommandInfo *command_info(Command command);
const OptionInfo *command_option_info(Option option);

bool command_takes(Command command, Option option);
