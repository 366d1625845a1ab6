// The errors of one parse, as the lexer and the parser find them. They live in the log's arena until it is finished.
#pragma once

#include "queries/syntax/parse.h"

typedef struct {
    Interner *interner;
    Arena *arena;
    Array(SyntaxError) errors;
} ErrorLog;

// `help` may be NULL. The result is valid until the next error is added.
SyntaxError *error_log_add(ErrorLog *log, DiagnosticCode code, uint32_t start, uint32_t end, Text message,
                           const char *help);
void error_log_add_too_deep(ErrorLog *log, uint32_t start, uint32_t end);
void error_log_sort(ErrorLog *log);
// Whether one of the first `count` errors, which are sorted, starts in `start..<end`.
bool error_log_has_between(const ErrorLog *log, size_t count, uint32_t start, uint32_t end);
// Gives `file`, whose lines are known, the errors in order, but for parser errors that follow another on their line.
void error_log_finish(ErrorLog *log, Arena *arena, ParsedFile *file);
