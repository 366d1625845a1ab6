#include "core/wire/command_line.h"

#include "core/base/nearest.h"

#include <errno.h>
#include <popt.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    bool failed;
    Command command; // COMMAND_COUNT until one is read
    bool command_read;
    bool watches;
    Array(const char *) operands;
    Array(const char *) libraries;
    Array(const char *) targets;
    Array(const char *) part_files;
    const char *values[OPTION_COUNT]; // the last given; empty for an option that takes none
    Array(const char *) parameters;
} Parser;

// Only the first mistake is reported, as the rest often follow from it. `help` may be empty.
__attribute__((format(printf, 4, 5))) static void reject(Parser *parser, DiagnosticCode code, Text help,
                                                         const char *format, ...) {
    if (parser->failed) return;
    parser->failed = true;
    va_list arguments;
    va_start(arguments, format);
    Text message = text_vformat(parser->arena, format, arguments);
    va_end(arguments);
    diagnostics_add_unplaced(parser->arena, parser->diagnostics, code, "%s", message.bytes);
    if (help.size) diagnostics_add_help(parser->arena, parser->diagnostics, "%s", help.bytes);
}

static Text suggest(Parser *parser, const Nearest *nearest, Text otherwise) {
    return nearest->best.size ? text_format(parser->arena, "did you mean `%s`?", nearest->best.bytes) : otherwise;
}

static Text usage(Parser *parser) {
    if (parser->command == COMMAND_COUNT) return TEXT("`secc help` lists the commands and options");
    const CommandInfo *info = command_info(parser->command);
    return text_format(parser->arena, "usage: secc %s%s%s; see `secc help %s`", info->name, *info->operands ? " " : "",
                       info->operands, info->name);
}

static Command find_command(Parser *parser, const char *name) {
    Nearest nearest = {.wanted = text_of(name)};
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (strcmp(command_info(command)->name, name) == 0) return command;
        nearest_offer(&nearest, text_of(command_info(command)->name));
    }
    reject(parser, DIAG_USAGE, suggest(parser, &nearest, TEXT("`secc help` lists the commands")),
           "unknown command `%s`", name);
    return COMMAND_COUNT;
}

static void add_operand(Parser *parser, const char *word) {
    if (parser->command_read) {
        ARRAY_PUSH(parser->arena, &parser->operands, word);
    } else {
        parser->command = find_command(parser, word);
        parser->command_read = parser->watches || parser->command != COMMAND_WATCH;
        parser->watches |= parser->command == COMMAND_WATCH;
    }
}

static void reject_option(Parser *parser, const char *word, int error) {
    Text name = {word, strcspn(word, "=")};
    if (error == POPT_ERROR_NOARG || error == POPT_ERROR_UNWANTEDARG) {
        reject(parser, DIAG_USAGE, usage(parser), "`%.*s` %s", TEXT_ARG(name),
               error == POPT_ERROR_NOARG ? "needs a value" : "takes no value");
        return;
    }
    Nearest nearest = {.wanted = name};
    for (Option option = 0; option < OPTION_COUNT; option++) {
        nearest_offer(&nearest, text_format(parser->arena, "--%s", command_option_info(option)->name));
    }
    reject(parser, DIAG_USAGE, suggest(parser, &nearest, usage(parser)), "unknown option `%.*s`", TEXT_ARG(name));
}

// Reads the options that `words` starts with, and returns how many words they were.
static size_t read_options(Parser *parser, Words words) {
    struct poptOption table[OPTION_COUNT + 1] = {0};
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionInfo *info = command_option_info(option);
        table[option] = (struct poptOption){.longName = info->name,
                                            .shortName = info->letter,
                                            .argInfo = info->value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                            .val = (int)option + 1};
    }
    const char **vector = ARENA_NEW(parser->arena, const char *, words.count + 1);
    memcpy(vector, words.items, words.count * sizeof *vector);
    poptContext context = poptGetContext(NULL, (int)words.count, vector, table,
                                         POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_POSIXMEHARDER | POPT_CONTEXT_NO_EXEC);
    for (int found; (found = poptGetNextOpt(context)) != -1;) {
        if (found < 0) {
            reject_option(parser, poptBadOption(context, POPT_BADOPTION_NOALIAS), found);
            continue;
        }
        char *value = poptGetOptArg(context);
        parser->values[found - 1] = value ? text_copy(parser->arena, text_of(value)).bytes : "";
        if (found - 1 == OPTION_PARAM) ARRAY_PUSH(parser->arena, &parser->parameters, parser->values[OPTION_PARAM]);
        if (found - 1 == OPTION_LINK) ARRAY_PUSH(parser->arena, &parser->libraries, parser->values[OPTION_LINK]);
        if (found - 1 == OPTION_TARGET) ARRAY_PUSH(parser->arena, &parser->targets, parser->values[OPTION_TARGET]);
        if (found - 1 == OPTION_USE_PART) ARRAY_PUSH(parser->arena, &parser->part_files, parser->values[found - 1]);
        free(value);
    }
    size_t read = words.count;
    while (poptGetArg(context)) read--;
    poptFreeContext(context);
    return read;
}

// An expression may start with a minus sign, so after `eval` the only short option is `-h`.
static bool is_negation(const Parser *parser, const char *word) {
    return parser->command == COMMAND_EVAL && word[0] == '-' && word[1] != '-' && strcmp(word, "-h") != 0;
}

// Returns the words after `--`.
static Words read_words(Parser *parser, Words words) {
    enum { MOST_RUNS = 64 }; // each run of options costs a pass over the rest
    size_t runs = 0;
    size_t end = 0;
    while (end < words.count && strcmp(words.items[end], "--") != 0) end++;
    for (size_t next = 0; next < end;) {
        const char *word = words.items[next];
        if (word[0] != '-' || word[1] == '\0' || is_negation(parser, word)) {
            add_operand(parser, words.items[next++]);
            continue;
        }
        if (++runs > MOST_RUNS) {
            reject(parser, DIAG_USAGE, TEXT("put the options together"), "options stand in more than %d places",
                   MOST_RUNS);
            break;
        }
        size_t run_end = next;
        while (run_end < end && !is_negation(parser, words.items[run_end])) run_end++;
        next += read_options(parser, (Words){words.items + next, run_end - next});
    }
    return end < words.count ? (Words){words.items + end + 1, words.count - end - 1} : (Words){0};
}

typedef struct {
    const char *spelling; // NULL ends a list
    int meaning;
} Choice;

static int read_choice(Parser *parser, Option option, const Choice *choices, int otherwise) {
    const char *value = parser->values[option];
    if (!value) return otherwise;
    TextBuffer all = {.arena = parser->arena};
    for (const Choice *choice = choices; choice->spelling; choice++) {
        if (strcmp(choice->spelling, value) == 0) return choice->meaning;
        text_appendf(&all, "%s%s", choice == choices ? "it is one of " : ", ", choice->spelling);
    }
    reject(parser, DIAG_USAGE, text_finish(&all), "`--%s` cannot be `%s`", command_option_info(option)->name, value);
    return otherwise;
}

static uint64_t read_number(Parser *parser, Option option) {
    const char *value = parser->values[option];
    if (!value) return 0;
    errno = 0;
    uint64_t number = strtoull(value, NULL, 10);
    if (!*value || value[strspn(value, "0123456789")] || errno) {
        reject(parser, DIAG_USAGE, TEXT("write decimal digits only, with no sign or unit, for a number below 2^64"),
               "`--%s` needs a whole number, not `%s`", command_option_info(option)->name, value);
    }
    return number;
}

static const Platform *read_platform(Parser *parser, const char *name) {
    const Platform *platform = platform_named(text_of(name));
    if (platform) return platform;
    Nearest nearest = {.wanted = text_of(name)};
    TextBuffer all = {.arena = parser->arena};
    for (size_t i = 0; (platform = platform_at(i)); i++) {
        nearest_offer(&nearest, text_of(platform->name));
        text_appendf(&all, "%s%s", i ? ", " : "the platforms are ", platform->name);
    }
    if (platform_is_unsupported(text_of(name))) {
        reject(parser, DIAG_IMPLEMENTATION_GAP, text_finish(&all), "the platform `%s` is not implemented", name);
    } else {
        reject(parser, DIAG_USAGE, suggest(parser, &nearest, text_finish(&all)), "unknown platform `%s`", name);
    }
    return platform_host();
}

static const char *read_destination(Parser *parser, Option option) {
    const char *path = parser->values[option];
    if (path && !*path) {
        reject(parser, DIAG_USAGE, usage(parser), "`--%s` needs a path", command_option_info(option)->name);
    } else if (path && command_line_names_source(path)) {
        reject(parser, DIAG_OUTPUT_IS_SOURCE, TEXT("choose another name"),
               "will not write to `%s`, which names a source file", path);
    } else {
        return path;
    }
    return NULL;
}

static void read_project_values(Parser *parser, CommandLine *line) {
    for (Option option = 0; option < OPTION_COUNT; option++) line->given[option] = parser->values[option];
    line->profile = parser->values[OPTION_PROFILE];
    line->variant = parser->values[OPTION_VARIANT];
    line->os = parser->values[OPTION_OS];
    line->arch = parser->values[OPTION_ARCH];
    line->parameters = (Words){parser->parameters.items, parser->parameters.count};
    line->fail_fast = parser->values[OPTION_FAIL_FAST];
    line->build_number = read_number(parser, OPTION_BUILD_NUMBER);
    if (line->build_number > INT64_MAX) reject(parser, DIAG_USAGE, TEXT(""), "`--build-number` must be below 2^63");
    line->project_name = parser->values[OPTION_NAME];
    line->minimal = parser->values[OPTION_MINIMAL];
    line->dry_run = parser->values[OPTION_DRY_RUN];
}

static void read_farm_values(Parser *parser, CommandLine *line) {
    enum { MOST_PARTS = 1024 };
    line->root = parser->values[OPTION_ROOT];
    line->depfile = read_destination(parser, OPTION_DEPFILE);
    line->builds_tests = parser->values[OPTION_TESTS];
    line->part_files = (Words){parser->part_files.items, parser->part_files.count};
    uint64_t count = read_number(parser, OPTION_SPLIT);
    uint64_t part = read_number(parser, OPTION_PART);
    if (line->given[OPTION_PERSISTENT_WORKER]) {
        reject(parser, DIAG_USAGE, TEXT(""), "`--persistent_worker` cannot stand in a request or a file of arguments");
    } else if (!line->given[OPTION_SPLIT] && (line->given[OPTION_PART] || line->part_files.count)) {
        reject(parser, DIAG_USAGE, usage(parser), "`--part` and `--use-part` need `--split`");
    } else if (line->given[OPTION_SPLIT] && (count < 1 || count > MOST_PARTS)) {
        reject(parser, DIAG_USAGE, usage(parser), "`--split` must be from 1 to %d", MOST_PARTS);
    } else if (line->given[OPTION_PART] && (part < 1 || part > count || !line->output)) {
        reject(parser, DIAG_USAGE, usage(parser), "`--part` must be from 1 to %u, and needs `-o`", (unsigned)count);
    }
    line->part_count = (unsigned)count;
    line->part = (unsigned)part;
}

static void read_values(Parser *parser, CommandLine *line) {
    static const Choice FORMATS[] = {{"human", false}, {"json", true}, {0}};
    static const Choice SAFETY[] = {{"checked", false}, {"unchecked", true}, {0}};
    line->json_diagnostics = read_choice(parser, OPTION_DIAGNOSTIC_FORMAT, FORMATS, false);
    static const Choice WIDTHS[] = {{"2", 2}, {"4", 4}, {"6", 6}, {0}};
    line->indentation_width = (unsigned)read_choice(parser, OPTION_INDENTATION_WIDTH, WIDTHS, 0);
    line->unchecked = read_choice(parser, OPTION_SAFETY, SAFETY, false);
    line->cte_steps = read_number(parser, OPTION_CTE_STEPS);
    line->cte_depth = read_number(parser, OPTION_CTE_DEPTH);
    line->cte_memory = read_number(parser, OPTION_CTE_MEMORY);
    line->cte_value_size = read_number(parser, OPTION_CTE_VALUE_SIZE);
    read_project_values(parser, line);
    line->output = read_destination(parser, OPTION_OUTPUT);
    read_farm_values(parser, line);
    line->stats_file = read_destination(parser, OPTION_STATS_FILE);
    line->libraries = (Words){parser->libraries.items, parser->libraries.count};
    FOR_EACH (library, line->libraries) {
        if (!**library) reject(parser, DIAG_USAGE, usage(parser), "`--link` needs the name of a library, or a path");
    }
    line->trace_file = read_destination(parser, OPTION_TRACE);
    line->no_fold = parser->values[OPTION_NO_FOLD];
    line->platform = platform_host();
    FOR_EACH (name, parser->targets) {
        line->platform = read_platform(parser, *name);
        ARRAY_PUSH(parser->arena, &line->platforms, line->platform);
    }
    line->stats = parser->values[OPTION_STATS];
    line->always_uses_lld = parser->values[OPTION_LLD];
    line->no_daemon = parser->values[OPTION_NO_DAEMON];
    line->json = parser->values[OPTION_JSON];
    line->dot = parser->values[OPTION_DOT];
    line->lists_tests = parser->values[OPTION_LIST];
    line->linker_script = parser->values[OPTION_LINKER_SCRIPT];
    line->test_pattern = parser->values[OPTION_RUN];
    line->version = parser->values[OPTION_VERSION];
}

static void check_options(Parser *parser) {
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionInfo *info = command_option_info(option);
        if (!parser->values[option]) continue;
        if (parser->command != COMMAND_COUNT && !command_takes(parser->command, option)) {
            reject(parser, DIAG_USAGE, usage(parser), "`secc %s` does not take `--%s`",
                   command_info(parser->command)->name, info->name);
        }
    }
}

// Whether INPUT may be left out depends on the directory, so that is for the server to say.
static void read_operands(Parser *parser, CommandLine *line) {
    const char **operands = parser->operands.items;
    size_t count = parser->operands.count;
    bool compiles = command_info(line->command)->traits & TRAIT_COMPILES;
    bool takes_two = line->command == COMMAND_EVAL || line->command == COMMAND_LAYOUT || line->command == COMMAND_WHY ||
                     line->command == COMMAND_INIT;
    size_t most = takes_two ? 2 : compiles || line->command == COMMAND_HELP || line->command == COMMAND_DIAGNOSTICS;
    bool takes_many = line->command == COMMAND_CHECK || (line->command == COMMAND_FMT && !line->given[OPTION_STDIN]);
    if (count > most && !takes_many) {
        reject(parser, DIAG_USAGE, usage(parser), "unexpected argument `%s`", operands[most]);
    } else if (line->command == COMMAND_EVAL && !count) {
        reject(parser, DIAG_USAGE, usage(parser), "`secc eval` needs an input and an expression");
    } else if (line->command == COMMAND_LAYOUT && !count) {
        reject(parser, DIAG_USAGE, usage(parser), "`secc layout` needs an input and a type");
    } else if (line->command == COMMAND_WHY && count < most) {
        if (line->dot) reject(parser, DIAG_USAGE, usage(parser), "`--dot` draws a value, and needs its name");
        line->inputs = (Words){operands, count};
        line->input = count ? operands[0] : NULL;
    } else if (count && line->command == COMMAND_HELP) {
        line->topic = find_command(parser, operands[0]);
    } else if (count) {
        if (takes_two && compiles) line->expression = operands[--count];
        line->inputs = (Words){operands, count};
        line->input = count ? operands[0] : NULL;
    }
    if (line->command == COMMAND_BUILD && line->output && strcmp(line->output, "-") == 0) {
        reject(parser, DIAG_USAGE, TEXT("give `-o` a path"), "an executable cannot be written to standard output");
    }
}

// The output would be lost under the other file.
static void check_destinations(Parser *parser, CommandLine *line) {
    static const Option OTHERS[] = {OPTION_DEPFILE, OPTION_STATS_FILE, OPTION_TRACE};
    const char *output = parser->values[OPTION_OUTPUT];
    if (!output || strcmp(output, "-") == 0 || text_starts_with(text_of(output), TEXT("/dev/"))) return;
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        if (!parser->values[OTHERS[i]] || strcmp(parser->values[OTHERS[i]], output) != 0) continue;
        reject(parser, DIAG_USAGE, TEXT("choose another name"), "`-o` and `--%s` both name `%s`",
               command_option_info(OTHERS[i])->name, output);
        line->stats_file = line->trace_file = NULL;
    }
}

static void check_watch(Parser *parser, CommandLine *line) {
    Command command = line->command;
    line->watches = true;
    if (command != COMMAND_CHECK && command != COMMAND_BUILD && command != COMMAND_RUN && command != COMMAND_TEST) {
        reject(parser, DIAG_USAGE, TEXT("for example: secc watch run main.sec"),
               "`secc watch` repeats `check`, `build`, `run` or `test`");
    } else if (line->no_daemon) {
        reject(parser, DIAG_USAGE, TEXT("it is the server that watches"), "`secc watch` does not take `--no-daemon`");
    } else if (line->inputs.count > 1) {
        reject(parser, DIAG_USAGE, TEXT("start one for each"), "`secc watch` takes one input");
    }
}

CommandLine command_line_parse(Arena *arena, Words arguments, Diagnostics *diagnostics) {
    Parser parser = {.arena = arena, .diagnostics = diagnostics, .command = COMMAND_COUNT};
    CommandLine line = {.command = COMMAND_HELP, .topic = COMMAND_COUNT};
    Words rest = read_words(&parser, arguments);
    if (parser.command == COMMAND_RUN) {
        line.program_arguments = rest;
    } else {
        FOR_EACH (word, rest) add_operand(&parser, *word);
    }

    bool describes_itself = parser.values[OPTION_HELP] || parser.values[OPTION_VERSION];
    read_values(&parser, &line);
    if (describes_itself) {
        line.topic = parser.command;
        return line;
    }
    check_options(&parser);
    check_destinations(&parser, &line);
    if (parser.command == COMMAND_COUNT) {
        reject(&parser, DIAG_USAGE, usage(&parser), "no command is given");
    } else {
        line.command = parser.command;
        read_operands(&parser, &line);
        if (parser.watches) check_watch(&parser, &line);
    }
    return line;
}

void command_line_print_diagnostics(TextBuffer *out, const CommandLine *line, const Diagnostics *diagnostics,
                                    DiagnosticStyle style) {
    (line->json_diagnostics ? diagnostics_print_json : diagnostics_print_human)(out, diagnostics, style);
}

bool command_line_names_source(const char *path) {
    Text name = text_of(basename(path));
    return text_ends_with(name, TEXT(".sec")) || text_equal(name, TEXT("sec.toml"));
}
