#include "queries/report/report.h"

__attribute__((format(printf, 5, 0))) static void store(Db *db, RecordKind kind, unsigned code, Site site,
                                                        const char *format, va_list arguments) {
    Record record = {kind, code, site, db_symbol(db, text_vformat(db_scratch(db), format, arguments))};
    engine_note(db->engine, &record, sizeof record);
}

#define STORE(kind, code, site)                                                                                        \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    store(db, kind, code, site, format, arguments);                                                                    \
    va_end(arguments)

void report_va(Db *db, DiagnosticCode code, Site site, const char *format, va_list arguments) {
    store(db, RECORD_DIAGNOSTIC, code, site, format, arguments);
}

void report(Db *db, DiagnosticCode code, Site site, const char *format, ...) {
    STORE(RECORD_DIAGNOSTIC, code, site);
}

void report_symptom(Db *db, DiagnosticCode code, Site site, const char *format, ...) {
    STORE(RECORD_SYMPTOM, code, site);
}

void report_gap(Db *db, Site site, const char *construct) {
    report(db, DIAG_IMPLEMENTATION_GAP, site, "%s is not implemented yet", construct);
    report_note(db, "this is a gap in the compiler; the program may well be valid");
}

void report_failure(Db *db) {
    engine_note(db->engine, &(Record){.kind = RECORD_FAILURE}, sizeof(Record));
}

void report_label(Db *db, const char *format, ...) {
    STORE(RECORD_REMARK, REMARK_LABEL, (Site){0});
}

void report_related(Db *db, Site site, const char *format, ...) {
    STORE(RECORD_REMARK, REMARK_RELATED, site);
}

void report_note(Db *db, const char *format, ...) {
    STORE(RECORD_REMARK, REMARK_NOTE, (Site){0});
}

void report_help(Db *db, const char *format, ...) {
    STORE(RECORD_REMARK, REMARK_HELP, (Site){0});
}
