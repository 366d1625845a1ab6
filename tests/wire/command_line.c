#include "core/wire/command_line.h"
#include "core/wire/help.h"

#include <criterion/criterion.h>

static Arena arena;

static void free_arena(void) {
    arena_free(&arena);
}

TestSuite(command_line, .fini = free_arena);

static CommandLine parse_words(const char *spaced, Diagnostics *diagnostics) {
    Array(Word) words = {0};
    char *rest = (char *)text_copy(&arena, text_of(spaced)).bytes;
    while (rest && *rest) ARRAY_PUSH(&arena, &words, strsep(&rest, " "));
    return command_line_parse(&arena, (Words){words.items, words.count}, diagnostics);
}

static CommandLine parse(const char *spaced) {
    Diagnostics diagnostics = {0};
    CommandLine line = parse_words(spaced, &diagnostics);
    cr_assert_eq(diagnostics.count, 0, "%s: %s", spaced, diagnostics.count ? diagnostics.items->message.bytes : "");
    return line;
}

Test(command_line, leaves_open_what_a_manifest_may_say) {
    CommandLine line = parse("check a.sec --cte-depth 0");
    cr_assert(line.command == COMMAND_CHECK && line.platform == platform_host() && !line.profile);
    cr_assert(line.given[OPTION_CTE_DEPTH] && !line.given[OPTION_CTE_STEPS] && !line.given[OPTION_TARGET]);
}

Test(command_line, options_stand_anywhere_and_in_either_form) {
    CommandLine line =
        parse("--no-daemon build --target=linux-armv7 -o out a.sec --cte-steps 7 --cte-steps=8 --no-fold");
    cr_assert(line.command == COMMAND_BUILD && line.no_daemon && line.cte_steps == 8);
    cr_assert_str_eq(line.platform->name, "linux-armv7");
    cr_assert_str_eq(line.input, "a.sec");
    cr_assert_str_eq(line.output, "out");
    cr_assert_str_eq(parse("emit-ir -o - a.sec").output, "-");
}

Test(command_line, parameters_and_the_inputs_of_check_add_up) {
    CommandLine line = parse("check a.sec --param x=1 b.sec --param=y=2");
    cr_assert(line.inputs.count == 2 && line.parameters.count == 2);
    cr_assert_str_eq(line.parameters.items[1], "y=2");
}

Test(command_line, an_expression_may_start_with_a_minus) {
    cr_assert_str_eq(parse("eval a.sec -5").expression, "-5");
    cr_assert_str_eq(parse("eval a.sec -height").expression, "-height");
    cr_assert_str_eq(parse("eval a.sec -- --5").expression, "--5");
    CommandLine line = parse("eval --stats a.sec --cte-depth 3 -offset --no-daemon");
    cr_assert_str_eq(line.expression, "-offset");
    cr_assert(line.stats && line.no_daemon && line.cte_depth == 3);
}

Test(command_line, what_follows_two_dashes_is_the_programs) {
    CommandLine line = parse("run a.sec -- --stats -- -h");
    cr_assert(line.command == COMMAND_RUN && !line.stats && line.program_arguments.count == 3);
    cr_assert_str_eq(line.program_arguments.items[0], "--stats");
}

Test(command_line, help_has_three_spellings) {
    cr_assert_eq(parse("--help").topic, COMMAND_COUNT);
    cr_assert_eq(parse("help build").topic, COMMAND_BUILD);
    CommandLine line = parse("eval -h");
    cr_assert(line.command == COMMAND_HELP && line.topic == COMMAND_EVAL);
    cr_assert(parse("--version").version);
}

Test(command_line, help_lists_only_the_options_that_a_command_takes) {
    TextBuffer build = {.arena = &arena};
    TextBuffer status = {.arena = &arena};
    help_answer(&build, &(CommandLine){.command = COMMAND_HELP, .topic = COMMAND_BUILD}, NULL);
    help_answer(&status, &(CommandLine){.command = COMMAND_HELP, .topic = COMMAND_STATUS}, NULL);
    cr_assert(strstr(build.bytes, "-o, --output PATH") && !strstr(build.bytes, "--json"));
    cr_assert(!strstr(build.bytes, "--minimal") && strstr(status.bytes, "--json") && !strstr(status.bytes, "--target"));
}

Test(command_line, each_mistake_gets_one_diagnostic_that_names_it) {
    static const struct {
        const char *line;
        int status;
        const char *mention;
    } CASES[] = {
        {"", 1, "no command"},
        {"biuld a.sec", 1, "did you mean `build`?"},
        {"help stauts", 1, "did you mean `status`?"},
        {"check a.sec --profle=debug", 1, "did you mean `--profile`?"},
        {"check -x a.sec", 1, "unknown option `-x`"},
        {"check a.sec --target", 1, "`--target` needs a value"},
        {"check a.sec --stats=yes", 1, "`--stats` takes no value"},
        {"check a.sec --target linux-amd46", 1, "did you mean `linux-amd64`?"},
        {"check a.sec --safety off", 1, "checked, unchecked"},
        {"check a.sec --cte-steps -1", 1, "whole number"},
        {"check a.sec --cte-memory 1G", 1, "whole number"},
        {"check a.sec --cte-depth 18446744073709551616", 1, "whole number"},
        {"check a.sec -o out", 1, "does not take `--output`"},
        {"build a.sec b.sec", 1, "unexpected argument `b.sec`"},
        {"build a.sec -o lib/b.sec", 1, "source file"},
        {"build a.sec -o -", 1, "standard output"},
        {"check a.sec --stats-file a.sec", 1, "source file"},
        {"eval", 1, "an input and an expression"},
        {"stop now", 1, "unexpected argument `now`"},
        {"--persistent_worker", 1, "cannot stand in a request"},
        {"build a.sec --target macos-arm64", 4, "`macos-arm64` is not implemented"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Diagnostics diagnostics = {0};
        parse_words(CASES[i].line, &diagnostics);
        TextBuffer text = {.arena = &arena};
        diagnostics_print_human(&text, &diagnostics, (DiagnosticStyle){0});
        cr_expect(diagnostics.count == 1 && diagnostics_exit_status(&diagnostics) == CASES[i].status &&
                      strstr(text.bytes, CASES[i].mention),
                  "%s: %s", CASES[i].line, text_finish(&text).bytes);
    }
}

Test(command_line, reporting_options_take_effect_after_a_mistake) {
    Diagnostics diagnostics = {0};
    CommandLine line = parse_words("check --bogus value a.sec --diagnostic-format json --stats-file s", &diagnostics);
    cr_assert(diagnostics.count == 1 && line.json_diagnostics);
    cr_assert_str_eq(line.stats_file, "s");
}
