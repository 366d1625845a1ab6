// The form that programs read: the JSON document `sec.diagnostic-occurrences`.
#include "core/diagnostics/diagnostic.h"

#include "core/diagnostics/json.h"
#include "core/diagnostics/place.h"

typedef struct {
    DiagnosticStyle style;
    Arena scratch;
    SourcePosition last_primary;
    SourcePosition last_related;
} Encoder;

static json_t *encode_position(SourcePosition position) {
    return json_pack("{sIsI}", "line", (json_int_t)position.line, "column", (json_int_t)position.column);
}

static json_t *encode_span(Encoder *encoder, const Place *place, SourcePosition *start) {
    if (!place->path.size) return json_null();
    *start = place_position(place, place->start, *start);
    return json_pack("{sososo}", "file", json_from_text(place_path(&encoder->scratch, place, encoder->style)), "start",
                     encode_position(*start), "end", encode_position(place_position(place, place->end, *start)));
}

static json_t *encode_message(const DiagnosticKind *kind, const char *role, Text text) {
    return json_pack("{ss++s{}so}", "key", kind->name, ".", role, "arguments", "text", json_from_text(text));
}

// A tool's error is named by its family: `command`, `input`, `link` and so on.
static json_t *encode_source(const DiagnosticKind *kind) {
    switch (kind->stage) {
    case STAGE_LEXER: return json_string("lexer");
    case STAGE_PARSER: return json_string("parser");
    case STAGE_SEMA: return json_string("sema");
    case STAGE_TOOL:
    case STAGE_COMPILER: break;
    }
    return json_stringn(kind->name, strcspn(kind->name, "."));
}

static void add_remark(Encoder *encoder, json_t *occurrence, const DiagnosticKind *kind, const Remark *remark) {
    json_t *primary = json_object_get(occurrence, "primary");
    if (remark->kind == REMARK_LABEL && json_is_object(primary) && !json_object_get(primary, "label")) {
        json_object_set_new(primary, "label", encode_message(kind, "label", remark->text));
    } else if (remark->kind == REMARK_RELATED && remark->place.path.size) {
        json_t *related = json_pack("{soso}", "span", encode_span(encoder, &remark->place, &encoder->last_related),
                                    "message", encode_message(kind, "related", remark->text));
        json_array_append_new(json_object_get(occurrence, "related"), related);
    } else if (remark->kind == REMARK_HELP) {
        json_array_append_new(json_object_get(occurrence, "help"), encode_message(kind, "help", remark->text));
    } else {
        json_array_append_new(json_object_get(occurrence, "notes"), encode_message(kind, "note", remark->text));
    }
}

static json_t *encode_occurrence(Encoder *encoder, const Diagnostic *diagnostic) {
    const DiagnosticKind *kind = diagnostic_kind(diagnostic->code);
    json_t *span = encode_span(encoder, &diagnostic->place, &encoder->last_primary);
    json_t *occurrence = json_pack(
        "{ss? ss sb ss s{} so s[] s[] s[] s[] so so}", "id", kind->id, "name", kind->name, "unregistered", !kind->id,
        "severity", diagnostic_severity_name(diagnostic_severity(diagnostic)), "arguments", "primary",
        json_is_null(span) ? span : json_pack("{so}", "span", span), "related", "notes", "help", "fixes", "message",
        encode_message(kind, "message", diagnostic->message), "source", encode_source(kind));
    FOR_EACH (remark, diagnostic->remarks) add_remark(encoder, occurrence, kind, remark);
    return occurrence;
}

void diagnostics_print_json(TextBuffer *out, const Diagnostics *diagnostics, DiagnosticStyle style) {
    Encoder encoder = {.style = style};
    json_t *occurrences = json_array();
    FOR_EACH (diagnostic, *diagnostics) json_array_append_new(occurrences, encode_occurrence(&encoder, diagnostic));
    json_t *summary = json_pack("{sIsIsI}", "errors", (json_int_t)diagnostics_count(diagnostics, SEVERITY_ERROR),
                                "warnings", (json_int_t)diagnostics_count(diagnostics, SEVERITY_WARNING), "information",
                                (json_int_t)diagnostics_count(diagnostics, SEVERITY_INFORMATION));
    json_print_and_release(out, json_pack("{sssisoso}", "format", "sec.diagnostic-occurrences", "version", 1,
                                          "occurrences", occurrences, "summary", summary));
    arena_free(&encoder.scratch);
}
