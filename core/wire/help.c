#include "core/wire/help.h"

#include "core/diagnostics/listing.h"

enum { SUMMARY_COLUMN = 34 };

static const char *const COMMAND_HEADINGS[COMMAND_COUNT] = {[COMMAND_CHECK] = "Building",
                                                            [COMMAND_EVAL] = "Inspecting",
                                                            [COMMAND_INIT] = "Writing",
                                                            [COMMAND_STATUS] = "The server, and help"};
static const char *const OPTION_HEADINGS[OPTION_COUNT] = {[OPTION_OUTPUT] = "Options",
                                                          [OPTION_TARGET] = "Options that say what is compiled",
                                                          [OPTION_CTE_STEPS] = "Options for compile-time evaluation",
                                                          [OPTION_STATS] =
                                                              "Options that show or change how the work is done",
                                                          [OPTION_DEPFILE] = "Options for build tools",
                                                          [OPTION_DIAGNOSTIC_FORMAT] = "General options"};

const HelpVariable HELP_VARIABLES[] = {
    {"SECD_DIR", "the directory of the server's socket, lock and log"},
    {"SECD_CACHE", "reusable results; always safe to delete (default: ~/.cache/secd)"},
    {"SECD_CACHE_SIZE", "bytes above which that cache is trimmed (default: 2 GiB)"},
    {"SECD_MEMORY", "bytes above which the server evicts (default: a quarter of memory)"},
    {"SECD_IDLE", "seconds without a client after which the server exits (default: 10800)"},
    {"NO_COLOR", "turns colour off"},
    {0},
};

static void finish_row(TextBuffer *out, size_t row_start, const char *summary) {
    text_appendf(out, "%*s%s\n", SUMMARY_COLUMN - (int)(out->size - row_start), "", summary);
}

static void print_options(TextBuffer *out, Command command) {
    const char *heading = NULL;
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionInfo *info = command_option_info(option);
        if (OPTION_HEADINGS[option]) heading = OPTION_HEADINGS[option];
        if (!command_takes(command, option)) continue;
        if (heading) text_appendf(out, "\n%s:\n", heading);
        heading = NULL;
        size_t row_start = out->size;
        text_append(out, TEXT("  "));
        if (info->letter) text_appendf(out, "-%c, ", info->letter);
        text_appendf(out, "--%s %s", info->name, info->value ? info->value : "");
        finish_row(out, row_start, info->summary);
    }
}

static void print_overview(TextBuffer *out) {
    text_append(out, TEXT("secc compiles Sec through the server secd, which it starts when none is running.\n\n"
                          "usage: secc COMMAND [OPTIONS]\n"));
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        const CommandInfo *info = command_info(command);
        if (COMMAND_HEADINGS[command]) text_appendf(out, "\n%s:\n", COMMAND_HEADINGS[command]);
        size_t row_start = out->size;
        text_appendf(out, "  %s %s", info->name, info->operands);
        finish_row(out, row_start, info->summary);
    }
    print_options(out, COMMAND_CHECK);
    text_append(out, TEXT("\nEnvironment:\n"));
    for (const HelpVariable *variable = HELP_VARIABLES; variable->name; variable++) {
        size_t row_start = out->size;
        text_appendf(out, "  %s", variable->name);
        finish_row(out, row_start, variable->summary);
    }
    text_append(
        out,
        TEXT("\nINPUT is a .sec file, a directory of them, or a target of the project's manifest. In a project it may "
             "be left out.\n"
             "Options may come before or after it, and @FILE stands for the arguments in FILE, one a line.\n"
             "The options above are those of every compiling command; `secc help COMMAND` adds the command's own.\n"
             "Exit status: 0 success, 1 usage or tool error, 2 syntax error, 3 semantic error, "
             "4 the compiler's fault.\n"));
}

static void print_topic(TextBuffer *out, Command topic) {
    const CommandInfo *info = command_info(topic);
    text_appendf(out, "secc %s: %s\n\nusage: secc %s [OPTIONS]%s%s\n", info->name, info->summary, info->name,
                 *info->operands ? " " : "", info->operands);
    if (topic == COMMAND_WATCH) text_append(out, TEXT("\nCOMMAND takes its usual input and options.\n"));
    print_options(out, topic);
}

bool help_answer(TextBuffer *out, const CommandLine *line, Diagnostics *diagnostics) {
    if (line->command == COMMAND_DIAGNOSTICS) {
        listing_print(out, line->input, line->json, diagnostics);
    } else if (line->command != COMMAND_HELP) {
        return false;
    } else if (line->version) {
        text_append(out, TEXT("secc " SECD_VERSION "\n"));
    } else if (line->topic == COMMAND_COUNT) {
        print_overview(out);
    } else {
        print_topic(out, line->topic);
    }
    return true;
}
