// Parses text and compares the result. Every parse also checks what holds for all trees: their shape and spans.
#pragma once

#include "queries/syntax/dump.h"

#include <criterion/criterion.h>

// Owns everything that the functions below return. A zeroed one is ready.
typedef struct {
    Interner interner;
    Arena arena;
} Fixture;

ParsedFile fixture_parse(Fixture *fixture, Text source);
const char *fixture_dump(Fixture *fixture, const ParsedFile *file);
void fixture_free(Fixture *fixture);

// Each expects no error, and the given dump.
void expect_expression(const char *source, const char *dump);
void expect_type(const char *source, const char *dump);
void expect_statements(const char *source, const char *dump);
// The items after a module line, one a line.
void expect_items(const char *source, const char *dump);

// Each expects one error, which starts where `source` has a `¦` and whose message or help holds `words`.
void expect_file_error(const char *source, DiagnosticCode code, const char *words);
void expect_item_error(const char *source, DiagnosticCode code, const char *words);
void expect_statement_error(const char *source, DiagnosticCode code, const char *words);
