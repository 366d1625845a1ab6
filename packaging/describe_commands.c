// Writes secc's manual page, or its completions for a shell. usage: describe-commands man|bash|zsh|fish FILE
#include "core/wire/commands.h"
#include "core/wire/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOR_COMMANDS(command) for (Command command = 0; (command) < COMMAND_COUNT; (command)++)
#define FOR_OPTIONS(option) for (Option option = 0; (option) < OPTION_COUNT; (option)++)

static void print_roff(const char *before, const char *text) {
    fputs(before, stdout);
    for (; *text; text++) printf("%s%c", *text == '-' || *text == '\\' ? "\\" : "", *text);
}

static void print_manual(void) {
    puts(
        ".TH SECC 1\n.SH NAME\nsecc \\- compile Sec through the server secd\n.SH SYNOPSIS\n.B secc\nCOMMAND [OPTIONS]\n"
        ".SH DESCRIPTION\nsecc starts the server when none is running.\n"
        "INPUT is a .sec file, a directory, or a target of the project's manifest.\n"
        "\\fBsecc help COMMAND\\fR lists the options that a command takes.\n.SH COMMANDS");
    FOR_COMMANDS(command) {
        print_roff(".TP\n\\fB", command_info(command)->name);
        print_roff("\\fR ", command_info(command)->operands);
        print_roff("\n\\&", command_info(command)->summary);
        puts("");
    }
    puts(".SH OPTIONS");
    FOR_OPTIONS(option) {
        const OptionInfo *info = command_option_info(option);
        print_roff(".TP\n\\fB\\-\\-", info->name);
        print_roff("\\fR ", info->value ? info->value : "");
        print_roff("\n\\&", info->summary);
        puts("");
    }
    puts(
        ".SH EXIT STATUS\n0 success, 1 usage or tool error, 2 syntax error, 3 semantic error, 4 the compiler's fault.\n"
        ".SH ENVIRONMENT");
    for (const HelpVariable *variable = HELP_VARIABLES; variable->name; variable++) {
        print_roff(".TP\n.B ", variable->name);
        print_roff("\n\\&", variable->summary);
        puts("");
    }
    puts(".SH SEE ALSO\nThe manual, in share/doc/secd under the installation's prefix.");
}

// `watch` is followed by another command, and takes that one's options.
static void print_option_cases(void) {
    FOR_COMMANDS(command) {
        printf("    %s) choices='", command_info(command)->name);
        FOR_OPTIONS(option) {
            if (command_takes(command == COMMAND_WATCH ? COMMAND_BUILD : command, option))
                printf("--%s ", command_option_info(option)->name);
        }
        puts("' ;;");
    }
    fputs("    *) choices='", stdout);
    FOR_COMMANDS(command) printf("%s ", command_info(command)->name);
    puts("' ;;\n    esac");
}

static void print_bash(void) {
    puts("_secc() {\n    local choices key=\n    ((COMP_CWORD > 1)) && key=${COMP_WORDS[1]}\n    [[ -z $key || $2 == "
         "-* ]] || return 0\n    case $key in");
    print_option_cases();
    puts("    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$2\")\n}\ncomplete -o default -F _secc secc");
}

static void print_zsh(void) {
    puts("#compdef secc\n    local choices key=\n    ((CURRENT > 2)) && key=$words[2]\n    [[ -z $key || $PREFIX == -* "
         "]] || { _files; return }\n    case $key in");
    print_option_cases();
    puts("    compadd -- ${=choices}");
}

static void print_fish(void) {
    FOR_COMMANDS(command) {
        const char *name = command_info(command)->name;
        printf("complete -c secc -f -n __fish_use_subcommand -a %s\n", name);
        FOR_OPTIONS(option) {
            const OptionInfo *info = command_option_info(option);
            if (command_takes(command, option))
                printf("complete -c secc -n '__fish_seen_subcommand_from %s' -l %s%s\n", name, info->name,
                       info->value ? " -r" : "");
        }
    }
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*print)(void);
    } FORMS[] = {{"man", print_manual}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t index = 0; count == 3 && index < sizeof FORMS / sizeof *FORMS; index++) {
        if (strcmp(arguments[1], FORMS[index].name) != 0 || !freopen(arguments[2], "w", stdout)) continue;
        FORMS[index].print();
        return fclose(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
    }
    return EXIT_FAILURE;
}
