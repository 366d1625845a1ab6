// How a query says what is wrong. Reports are stored beside its result and name nodes, never positions.
#pragma once

#include "queries/source/items.h"

typedef enum { RECORD_DIAGNOSTIC, RECORD_SYMPTOM, RECORD_REMARK, RECORD_FAILURE } RecordKind;

// A query's notes are a run of these: a diagnostic, then its remarks, and so on.
HASHED_BEGIN
typedef struct {
    uint32_t kind; // RecordKind
    uint32_t code; // DiagnosticCode or RemarkKind
    Site site;     // its item is none for a record without a place
    Symbol text;
} Record;
HASHED_END

#define FORMATTED(position) __attribute__((format(printf, position, (position) + 1)))

void report(Db *db, DiagnosticCode code, Site site, const char *format, ...) FORMATTED(4);
void report_va(Db *db, DiagnosticCode code, Site site, const char *format, va_list arguments)
    __attribute__((format(printf, 4, 0)));
// An error that may only follow from one that this query cannot wait for. It is shown unless printing finds that one.
void report_symptom(Db *db, DiagnosticCode code, Site site, const char *format, ...) FORMATTED(4);
// Valid Sec that this compiler cannot handle. `construct` completes "... is not implemented yet".
void report_gap(Db *db, Site site, const char *construct);

// Says that the running query failed for a cause that is reported elsewhere, so that some error must be shown.
void report_failure(Db *db);

// It is 0 until the running query reports something, and grows with each report.
static inline size_t report_size(Db *db) {
    return engine_noted_size(db->engine);
}

// These add to the diagnostic that the running query reported last.
void report_label(Db *db, const char *format, ...) FORMATTED(2);
void report_related(Db *db, Site site, const char *format, ...) FORMATTED(3);
void report_note(Db *db, const char *format, ...) FORMATTED(2);
void report_help(Db *db, const char *format, ...) FORMATTED(2);

// Makes another query's reports part of this one's. It is not asked for here, so this cannot close a cycle.
static inline void report_adopt(Db *db, QueryRef query) {
    engine_adopt(db->engine, query);
}
