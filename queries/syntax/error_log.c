#include "queries/syntax/error_log.h"

#include <stdlib.h>

SyntaxError *error_log_add(ErrorLog *log, DiagnosticCode code, uint32_t start, uint32_t end, Text message,
                           const char *help) {
    SyntaxError error = {.code = code, .start = start, .end = end, .message = symbol_intern(log->interner, message)};
    if (help) error.help = symbol_intern(log->interner, text_of(help));
    ARRAY_PUSH(log->arena, &log->errors, error);
    return &log->errors.items[log->errors.count - 1];
}

void error_log_add_too_deep(ErrorLog *log, uint32_t start, uint32_t end) {
    error_log_add(log, DIAG_SYNTAX_LIMIT, start, end,
                  text_format(log->arena, "this is nested more than %d levels deep", PARSE_NESTING_LIMIT),
                  "move the inner part to a variable, type or function of its own");
}

static int compare_errors(const void *left_error, const void *right_error) {
    const SyntaxError *left = left_error;
    const SyntaxError *right = right_error;
    if (left->start != right->start) return left->start < right->start ? -1 : 1;
    if (left->code != right->code) return left->code < right->code ? -1 : 1;
    // Of the brackets left open at one place, the innermost is the likeliest mistake.
    if (left->related_start != right->related_start) return left->related_start > right->related_start ? -1 : 1;
    return memcmp(left, right, sizeof *left);
}

void error_log_sort(ErrorLog *log) {
    if (log->errors.count) qsort(log->errors.items, log->errors.count, sizeof(SyntaxError), compare_errors);
}

bool error_log_has_between(const ErrorLog *log, size_t count, uint32_t start, uint32_t end) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (log->errors.items[middle].start < start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && log->errors.items[low].start < end;
}

void error_log_finish(ErrorLog *log, Arena *arena, ParsedFile *file) {
    error_log_sort(log);
    size_t kept = 0;
    size_t next_line = 0;
    FOR_EACH (error, log->errors) {
        size_t before = next_line;
        while (next_line < file->line_starts.count && file->line_starts.items[next_line] <= error->start) next_line++;
        bool follows_another = kept && next_line == before;
        if (follows_another && diagnostic_kind((DiagnosticCode)error->code)->stage != STAGE_LEXER) continue;
        log->errors.items[kept++] = *error;
    }
    file->errors.items = arena_copy(arena, log->errors.items, kept * sizeof(SyntaxError));
    file->errors.count = kept;
}

Diagnostic syntax_error_diagnostic(const Interner *interner, Arena *arena, const SyntaxError *error, Place file) {
    Diagnostic diagnostic = {
        .code = error->code, .message = text_copy(arena, symbol_text(interner, error->message)), .place = file};
    diagnostic.place.start = error->start;
    diagnostic.place.end = error->end;
    file.start = error->related_start;
    file.end = error->related_end;
    if (error->related.hash)
        diagnostic_add_remark(arena, &diagnostic,
                              (Remark){REMARK_RELATED, text_copy(arena, symbol_text(interner, error->related)), file});
    if (error->help.hash)
        diagnostic_add_remark(arena, &diagnostic,
                              (Remark){REMARK_HELP, .text = text_copy(arena, symbol_text(interner, error->help))});
    return diagnostic;
}
