#include "core/wire/help.h"

enum { SUMMARY_COLUMN = 34 };

static void finish_row(TextBuffer *out, size_t row_start, const char *summary) {
    text_appendf(out, "%*s%s\n", SUMMARY_COLUMN - (int)(out->size - row_start), "", summary);
}

static void print_options(TextBuffer *out, const char *title, Command command) {
    text_appendf(out, "\n%s:\n", title);
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionInfo *info = command_option_info(option);
        if (!command_takes(command, option)) continue;
        size_t row_start = out->size;
        text_append(out, TEXT("  "));
        if (info->letter) text_appendf(out, "-%c, ", info->letter);
        text_appendf(out, "--%s %s", info->name, info->value ? info->value : "");
        finish_row(out, row_start, info->summary);
    }
}

static void print_overview(TextBuffer *out) {
    text_append(out, TEXT("secc compiles Sec through the server secd, which it starts when none is running.\n\n"
                          "usage: secc COMMAND [OPTIONS]\n\nCommands:\n"));
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        const CommandInfo *info = command_info(command);
        size_t row_start = out->size;
        text_appendf(out, "  %s %s", info->name, info->operands);
        finish_row(out, row_start, info->summary);
    }
    print_options(out, "Options of every compiling command", COMMAND_CHECK);
    text_append(out, TEXT("\nINPUT is a .sec file, or a directory of them. Options may come before or after it.\n"
                          "Exit status: 0 success, 1 usage or tool error, 2 syntax error, 3 semantic error, "
                          "4 the compiler's fault.\n"));
}

void help_print(TextBuffer *out, Command topic) {
    if (topic == COMMAND_COUNT) {
        print_overview(out);
        return;
    }
    const CommandInfo *info = command_info(topic);
    text_appendf(out, "secc %s: %s\n\nusage: secc %s [OPTIONS]%s%s\n", info->name, info->summary, info->name,
                 *info->operands ? " " : "", info->operands);
    print_options(out, "Options", topic);
}
