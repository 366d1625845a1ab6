#include "daemon/job/tests.h"

#include "core/diagnostics/json.h"

#include <regex.h>

// A `1` or a `0` for each test. NULL after an error.
static const char *select_tests(Job *job, const CompilerAnswer *answer) {
    const char *pattern = job->line.test_pattern ? job->line.test_pattern : "";
    regex_t compiled;
    int fault = regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
    if (fault) {
        char cause[128];
        regerror(fault, &compiled, cause, sizeof cause);
        JOB_REPORT(job, DIAG_USAGE, "`--run` takes a POSIX extended regular expression: %s", cause);
        return NULL;
    }
    char *selection = arena_alloc(&job->arena, answer->tests.count + 1);
    for (size_t i = 0; i < answer->tests.count; i++) {
        selection[i] = regexec(&compiled, answer->tests.items[i].bytes, 0, NULL, 0) == 0 ? '1' : '0';
    }
    regfree(&compiled);
    return selection;
}

void tests_list(Job *job, const CompilerAnswer *answer) {
    const char *selection = select_tests(job, answer);
    if (!selection) return;
    TextBuffer out = {.arena = &job->arena};
    json_t *tests = json_array();
    for (size_t i = 0; i < answer->tests.count; i++) {
        if (selection[i] != '1') continue;
        json_array_append_new(tests, json_pack("{s:s}", "name", answer->tests.items[i].bytes));
        if (!job->line.json) text_appendf(&out, "%s\n", answer->tests.items[i].bytes);
    }
    json_t *document = json_pack("{s:s, s:i, s:o}", "format", "secd.tests", "version", 1, "tests", tests);
    if (job->line.json) {
        json_print_and_release(&out, document);
    } else {
        json_decref(document);
    }
    frame_append(&job->reply, FRAME_RESULT, text_finish(&out));
}

Text tests_arguments(Job *job, const CompilerAnswer *answer) {
    const char *selection = select_tests(job, answer);
    return selection ? text_format(&job->arena, "%c%s%c%s", 0, job->line.json ? "json" : "text", 0, selection)
                     : TEXT("");
}
