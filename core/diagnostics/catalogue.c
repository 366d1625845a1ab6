#include "core/diagnostics/diagnostic.h"

static const DiagnosticKind KINDS[DIAGNOSTIC_CODE_COUNT] = {
#define DIAGNOSTIC(code, id, name, severity, stage) [code] = {id, name, severity, stage},
#include "core/diagnostics/catalogue.def"
#undef DIAGNOSTIC
};

const DiagnosticKind *diagnostic_kind(DiagnosticCode code) {
    return &KINDS[code];
}

const char *diagnostic_severity_name(Severity severity) {
    static const char *const NAMES[] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_INFORMATION] = "information"};
    return NAMES[severity];
}
