#include "core/wire/commands.h"

#include <stddef.h>

enum {
    COMPILES = TRAIT_COMPILES | TRAIT_PLANS,
    PLANS = TRAIT_PLANS,
    CREATES = TRAIT_CREATES,
    TENDS = TRAIT_TENDS,
    FORMATS = TRAIT_FORMATS,
    SERVES = TRAIT_SERVES,
    WRITES = TRAIT_WRITES,
    DESCRIBES = TRAIT_DESCRIBES,
    TESTS = TRAIT_TESTS,
    DRAWS = TRAIT_DRAWS,
    MAKES = TRAIT_MAKES,

};

static const CommandInfo COMMANDS[COMMAND_COUNT] = {
#define COMMAND(code, ...) {__VA_ARGS__},
#define OPTION(...)
#include "core/wire/commands.def"
#undef COMMAND
#undef OPTION
};

static const OptionInfo OPTIONS[OPTION_COUNT] = {
#define COMMAND(...)
#define OPTION(code, ...) {__VA_ARGS__},
#include "core/wire/commands.def"
#undef COMMAND
#undef OPTION
};

const CommandInfo *command_info(Command command) {
    return &COMMANDS[command];
}

const OptionInfo *command_option_info(Option option) {
    return &OPTIONS[option];
}

bool command_takes(Command command, Option option) {
    return (OPTIONS[option].traits & ~COMMANDS[command].traits) == 0;
}
