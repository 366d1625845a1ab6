#include "sample.h"

TestSuite(human, .fini = sample_free);

// What follows the header and the arrow.
static const char *excerpt_of(const char *marked) {
    Diagnostics diagnostics = sample_diagnostic(sample_place("a.sec", marked), NULL, 0);
    return strstr(sample_human(diagnostics, (DiagnosticStyle){0}), "a.sec") + strlen("a.sec");
}

static const char *repeat(const char *piece, size_t count) {
    TextBuffer text = {.arena = sample_arena()};
    for (size_t i = 0; i < count; i++) text_append(&text, text_of(piece));
    return text.bytes;
}

Test(human, shows_label_related_place_note_and_help) {
    Place declaration = sample_place("fmt/print.sec", "\n\n\n\n\n\n\n\n\nfn «Print»()\n");
    declaration.in_library = true;
    Remark remarks[] = {{REMARK_LABEL, TEXT("this one"), {0}},
                        {REMARK_RELATED, TEXT("declared here"), declaration},
                        {REMARK_NOTE, TEXT("first\nsecond"), {0}},
                        {REMARK_HELP, TEXT("fix it"), {0}}};
    Diagnostics diagnostics = sample_diagnostic(sample_place("a.sec", "one\nlet «x» := 1\n"), remarks, 4);
    cr_assert_str_eq(sample_human(diagnostics, (DiagnosticStyle){TEXT("app/"), TEXT("../stdlib/"), false}),
                     "error[P2001]: wrong\n"
                     "  --> app/a.sec:2:5\n"
                     "   |\n"
                     " 2 | let x := 1\n"
                     "   |     ^ this one\n"
                     "   |\n"
                     "note: declared here\n"
                     "  --> ../stdlib/fmt/print.sec:10:4\n"
                     "   |\n"
                     "10 | fn Print()\n"
                     "   |    -----\n"
                     "   |\n"
                     "   = note: first\n"
                     "           second\n"
                     "   = help: fix it\n");
}

Test(human, names_the_compilers_own_failures) {
    Diagnostics diagnostics = {0};
    diagnostics_add_unplaced(sample_arena(), &diagnostics, DIAG_IMPLEMENTATION_GAP, "no %s", "tasks");
    diagnostics_add_unplaced(sample_arena(), &diagnostics, DIAG_USAGE, "bad \033[2J");
    diagnostics_add_help(sample_arena(), &diagnostics, "retry");
    cr_assert_str_eq(sample_human(diagnostics, (DiagnosticStyle){0}),
                     "error[compiler.implementation-gap]: no tasks\n\nerror[B1001]: bad ␛[2J\n  = help: retry\n");
}

Test(human, aligns_the_marker_under_tabs_wide_and_combining_characters) {
    cr_assert_str_eq(excerpt_of("\t漢e\u0301 «字» x"), ":1:6\n  |\n1 |     漢e\u0301 字 x\n  |         ^^\n");
}

Test(human, replaces_what_a_terminal_cannot_show) {
    cr_assert_str_eq(excerpt_of("\a\u2028\xC3 «\xFF»"), ":1:5\n  |\n1 | ␇�� �\n  |     ^\n");
}

Test(human, hides_the_byte_order_mark_and_carriage_return) {
    cr_assert_str_eq(excerpt_of("\uFEFF«ab»\r\ncd"), ":1:1\n  |\n1 | ab\n  | ^^\n");
    cr_assert_str_eq(excerpt_of("a«b\r\n»cd"), ":1:2\n  |\n1 | ab\n  |  ^\n");
}

Test(human, marks_the_end_of_a_line_or_file) {
    cr_assert_str_eq(excerpt_of("ab«»"), ":1:3\n  |\n1 | ab\n  |   ^\n");
    cr_assert_str_eq(excerpt_of("ab\n«»"), ":2:1\n  |\n2 |\n  | ^\n");
    cr_assert_str_eq(excerpt_of("«»"), ":1:1\n");
}

Test(human, draws_a_span_of_several_lines_and_abridges_a_long_one) {
    cr_assert_str_eq(excerpt_of("p := «P {\n  X: 1,\n}» + 1"), ":1:6\n"
                                                               "  |\n"
                                                               "1 |   p := P {\n"
                                                               "  |  ______^\n"
                                                               "2 | |   X: 1,\n"
                                                               "3 | | } + 1\n"
                                                               "  | |_^\n");
    cr_assert_str_eq(excerpt_of("«a\nb\nc\nd\ne\nf\ngh»"), ":1:1\n"
                                                           "  |\n"
                                                           "1 |   a\n"
                                                           "  |  _^\n"
                                                           "2 | | b\n"
                                                           "3 | | c\n"
                                                           "... |\n"
                                                           "7 | | gh\n"
                                                           "  | |__^\n");
}

Test(human, cuts_a_long_line_around_the_marker) {
    Arena *arena = sample_arena();
    const char *line = text_format(arena, "%s«here»%s", repeat("é", 100000), repeat("z", 100000)).bytes;
    cr_assert_str_eq(excerpt_of(line), text_format(arena, ":1:100001\n  |\n1 | ...%shere%s...\n  | %s^^^^\n",
                                                   repeat("é", 40), repeat("z", 96), repeat(" ", 43))
                                           .bytes);
}

Test(human, abridges_more_than_fifty_related_places) {
    Remark remarks[51];
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        remarks[i] = (Remark){REMARK_RELATED, text_format(sample_arena(), "member %zu.", i), sample_place("a", "«x»")};
    }
    const char *fifty = sample_human(sample_diagnostic((Place){0}, remarks, 50), (DiagnosticStyle){0});
    cr_assert(strstr(fifty, "member 25."));
    const char *more = sample_human(sample_diagnostic((Place){0}, remarks, 51), (DiagnosticStyle){0});
    cr_assert(strstr(more, "member 9.") && strstr(more, "31 more places") && strstr(more, "member 41."));
    cr_assert(!strstr(more, "member 10.") && !strstr(more, "member 40."));
}

Test(human, colour_adds_escapes_and_nothing_else) {
    Remark label = {REMARK_LABEL, TEXT("here"), {0}};
    Diagnostics diagnostics = sample_diagnostic(sample_place("a.sec", "a «b\nc»"), &label, 1);
    const char *colored = sample_human(diagnostics, (DiagnosticStyle){.color = true});
    cr_assert(strstr(colored, "\033[1;31merror[P2001]\033[0m"));
    TextBuffer stripped = {.arena = sample_arena()};
    for (const char *next = colored; *next; next++) {
        if (*next == '\033') {
            next += strcspn(next, "m");
        } else {
            text_append(&stripped, (Text){next, 1});
        }
    }
    cr_assert_str_eq(stripped.bytes, sample_human(diagnostics, (DiagnosticStyle){0}));
}
