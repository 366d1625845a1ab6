// A workspace in memory, over the real standard library, and one database that answers requests about it.
// The fixture owns every text and outcome that it gives out, until it is closed.
#pragma once

#include "queries/db.h"

#include <criterion/criterion.h>

typedef struct {
    const char *path;
    const char *text; // NULL once it is removed
    bool in_library;  // it stands in for the library's own file
} MemoryFile;

typedef struct {
    Arena arena;
    Array(MemoryFile) files;
    Db *db;
    CompilerRequest request; // the plan and budgets of later requests
    Array(QueryRef) executed;
    bool hides_library;
} Fixture;

typedef struct {
    int status;
    const char *diagnostics; // as people read them
    const char *errors;      // "name@line" for each, with spaces between
    const char *text;
    const char *bodies; // the workspace's bodies that were checked, by name, sorted, with spaces between
    const char *values; // likewise, the values that were evaluated
    Fingerprint program;
    CompilerAnswer answer; // its program is valid only until the next request
} Result;

// `main.sec` holds `module main` on its first line, and then these lines.
#define open_fixture(...) open_lines((const char *const[]){__VA_ARGS__, NULL})
Fixture *open_lines(const char *const *lines);
void close_fixture(Fixture *project);

void write_file(Fixture *project, const char *path, const char *text);
void write_library_file(Fixture *project, const char *path, const char *text);
void remove_file(Fixture *project, const char *path);
// In the first file that holds `old`.
void replace_text(Fixture *project, const char *old, const char *replacement);
const char *format(Fixture *project, const char *format, ...) __attribute__((format(printf, 2, 3)));

Result check(Fixture *project);
Result build(Fixture *project);
Result evaluate(Fixture *project, const char *expression);
Result emit_ir(Fixture *project);
// Its text has a line for each function and static, with all that is said of it.
Result analyse(Fixture *project);
// Repeats the last request in a new database, and asserts that the answers are the same.
void assert_equals_cold(Fixture *project, Result warm);

uint64_t times_run(Result result, QueryId query);
// NULL if it is not live.
const CodeFunction *function_named(Result result, const char *name);
const CodeData *data_named(Result result, const char *name);

#define assert_clean(result) assert_errors(result, "")
#define assert_mentions(result, words)                                                                                 \
    cr_assert(strstr((result).diagnostics, words), "no `%s` in:\n%s", words, (result).diagnostics)
#define assert_errors(result, expected)                                                                                \
    __extension__({                                                                                                    \
        Result checked = (result);                                                                                     \
        cr_assert_str_eq(checked.errors, expected, "expected `%s`, got:\n%s", expected, checked.diagnostics);          \
    })
#define assert_value(project, expression, expected)                                                                    \
    __extension__({                                                                                                    \
        Result shown = evaluate(project, expression);                                                                  \
        cr_assert_str_eq(shown.text, expected, "%s is `%s`\n%s", expression, shown.text, shown.diagnostics);           \
    })
