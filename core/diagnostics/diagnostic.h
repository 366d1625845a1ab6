// A diagnostic as users see it, with its places resolved to files and offsets, and its two printed forms.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_INFORMATION } Severity;

// Also decides the exit status of an error: 1 for a tool, 2 for the lexer and parser, 3 for sema, 4 for the compiler.
typedef enum { STAGE_TOOL, STAGE_LEXER, STAGE_PARSER, STAGE_SEMA, STAGE_COMPILER } Stage;

typedef enum {
#define DIAGNOSTIC(code, id, name, severity, stage) code,
#include "core/diagnostics/catalogue.def"
#undef DIAGNOSTIC
    DIAGNOSTIC_CODE_COUNT
} DiagnosticCode;

typedef struct {
    const char *id; // NULL for the compiler's own failures
    const char *name;
    Severity severity;
    Stage stage;
} DiagnosticKind;

const DiagnosticKind *diagnostic_kind(DiagnosticCode code);

// Byte offsets into `source`; the end is exclusive. A place with an empty path is no place.
typedef struct {
    Text path; // relative to the workspace, or to the library; `<name>` for text that is in no file
    bool in_library;
    Text source;
    Span(uint32_t) line_starts; // the offset of each line of `source`; the first is past a BOM
    uint32_t start;
    uint32_t end;
} Place;

typedef enum { REMARK_LABEL, REMARK_RELATED, REMARK_NOTE, REMARK_HELP } RemarkKind;

// A label stands beside the primary marker. Only a related remark has a place.
typedef struct {
    RemarkKind kind;
    Text text;
    Place place;
} Remark;

typedef struct {
    DiagnosticCode code;
    Text message;
    Place place;
    Span(Remark) remarks;
    bool has_own_severity; // a project's rule has set `severity` in place of the kind's
    Severity severity;
} Diagnostic;

typedef Array(Diagnostic) Diagnostics;

// Adds a diagnostic that has no place. Its text, like the list, lives in `arena`.
void diagnostics_add_unplaced(Arena *arena, Diagnostics *diagnostics, DiagnosticCode code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// Hangs help on the last diagnostic.
void diagnostics_add_help(Arena *arena, Diagnostics *diagnostics, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diagnostic_add_remark(Arena *arena, Diagnostic *diagnostic, Remark remark);
Severity diagnostic_severity(const Diagnostic *diagnostic);
size_t diagnostics_count(const Diagnostics *diagnostics, Severity severity);
const char *diagnostic_severity_name(Severity severity);

// The order of diagnostics_sort, for qsort. 0 for a repeat.
int diagnostic_compare(const void *left_item, const void *right_item);
// Orders by file, position, ID and message, with those that have no place last, and drops exact repeats.
void diagnostics_sort(Diagnostics *diagnostics);
// 0 without errors. Else the user's errors come before the compiler's: the lowest status that any error has.
int diagnostics_exit_status(const Diagnostics *diagnostics);

typedef struct {
    Text workspace_prefix; // put before a workspace path to make it relative to the caller's directory
    Text library_prefix;
    bool color;
} DiagnosticStyle;

void diagnostics_print_human(TextBuffer *out, const Diagnostics *diagnostics, DiagnosticStyle style);
void diagnostics_print_json(TextBuffer *out, const Diagnostics *diagnostics, DiagnosticStyle style);
