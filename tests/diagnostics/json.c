#include "sample.h"

#include <jansson.h>

TestSuite(json, .fini = sample_free);

// `occurrences` is written with single quotes.
static void expect_json(Diagnostics diagnostics, const char *occurrences, int errors) {
    TextBuffer out = {.arena = sample_arena()};
    diagnostics_print_json(&out, &diagnostics, (DiagnosticStyle){.workspace_prefix = TEXT("app/")});
    char *text = (char *)text_format(sample_arena(),
                                     "{'format': 'sec.diagnostic-occurrences', 'version': 1, 'occurrences': [%s],"
                                     " 'summary': {'errors': %d, 'warnings': 0, 'information': 0}}",
                                     occurrences, errors)
                     .bytes;
    for (char *quote; (quote = strchr(text, '\''));) *quote = '"';
    json_t *actual = json_loads(out.bytes, JSON_ALLOW_NUL, NULL);
    json_t *expected = json_loads(text, JSON_ALLOW_NUL, NULL);
    cr_assert(json_equal(actual, expected), "%s", out.bytes);
    json_decref(actual);
    json_decref(expected);
}

Test(json, success_is_a_document_too) {
    expect_json((Diagnostics){0}, "", 0);
}

Test(json, columns_count_scalars_and_the_end_is_exclusive) {
    Remark remarks[] = {{REMARK_LABEL, TEXT("L"), {0}},
                        {REMARK_RELATED, TEXT("R"), sample_place("<expression>", "«a\nb»")},
                        {REMARK_NOTE, TEXT("N"), {0}},
                        {REMARK_HELP, TEXT("H"), {0}}};
#define MESSAGE(role, text) "{'key': 'syntax.unexpected-token." role "', 'arguments': {}, 'text': '" text "'}"
    expect_json(sample_diagnostic(sample_place("a.sec", "\n\t漢«éé»"), remarks, 4),
                "{'id': 'P2001', 'name': 'syntax.unexpected-token', 'unregistered': false, 'severity': 'error',"
                " 'arguments': {}, 'fixes': [], 'source': 'parser',"
                " 'primary': {'span': {'file': 'app/a.sec', 'start': {'line': 2, 'column': 3},"
                "                      'end': {'line': 2, 'column': 5}}, 'label': " MESSAGE(
                    "label", "L") "},"
                                  " 'related': [{'span': {'file': '<expression>', 'start': {'line': 1, 'column': 1},"
                                  "                       'end': {'line': 2, 'column': 2}}, 'message': " MESSAGE(
                                      "related", "R") "}],"
                                                      " 'notes': [" MESSAGE("note", "N") "], 'help': [" MESSAGE(
                                                          "help", "H") "],"
                                                                       " 'message': " MESSAGE("message", "wrong") "}",
                1);
}

Test(json, a_compiler_failure_has_no_id_and_any_bytes_are_escaped) {
    Diagnostics diagnostics = {0};
    ARRAY_PUSH(sample_arena(), &diagnostics,
               (Diagnostic){.code = DIAG_INVARIANT_FAILURE, .message = TEXT("\"\0\xFF.")});
    expect_json(diagnostics,
                "{'id': null, 'name': 'compiler.invariant-failure', 'unregistered': true, 'severity': 'error',"
                " 'arguments': {}, 'primary': null, 'related': [], 'notes': [], 'help': [], 'fixes': [],"
                " 'message': {'key': 'compiler.invariant-failure.message', 'arguments': {},"
                "             'text': '\\'\\u0000\\uFFFD.'}, 'source': 'compiler'}",
                1);
}
