#include "queries/report/printing.h"

Place place_in_file(Db *db, FileId file, uint32_t start, uint32_t end) {
    const FileSyntax *syntax = file_syntax(db, file);
    uint64_t origin = file_of(db, file)->origin;
    return (Place){
        .path = origin == ORIGIN_EXPRESSION ? TEXT("<expression>")
                : origin == ORIGIN_TYPE     ? TEXT("<type>")
                                            : db_text(db, file_of(db, file)->path),
        .in_library = file_in_library(db, file),
        .source = file_text(db, file)->text,
        .line_starts = {syntax->line_starts.items, syntax->line_starts.count},
        .start = start,
        .end = end,
    };
}

Place place_of_site(Db *db, Site site) {
    if (!site.item.hash) return (Place){0};
    FileId file = item_of(db, site.item)->file;
    const FileItem *item = file_syntax_find(file_syntax(db, file), site.item);
    INVARIANT(item);
    NodeSpan span = file_item_span(item, (NodeRef)site.node);
    return place_in_file(db, file, span.start, span.end);
}

void printing_remark(Printing *printing, Remarks *remarks, RemarkKind kind, Site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text text = text_vformat(printing->arena, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(printing->arena, remarks, (Remark){kind, text, place_of_site(printing->db, site)});
}

void printing_add(Printing *printing, DiagnosticCode code, Place place, Text message, const Remarks *remarks) {
    Diagnostic diagnostic = {.code = code,
                             .message = text_copy(printing->arena, message),
                             .place = place,
                             .remarks = {remarks->items, remarks->count}};
    ARRAY_PUSH(printing->arena, printing->diagnostics, diagnostic);
}

void print_file_errors(Printing *printing, FileId file) {
    Db *db = printing->db;
    int cause = file_text(db, file)->error;
    if (cause) {
        diagnostics_add_unplaced(printing->arena, printing->diagnostics, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s",
                                 db_spelling(db, file_of(db, file)->path), strerror(cause));
    }
    const FileSyntax *syntax = file_syntax(db, file);
    FOR_EACH (error, syntax->errors) {
        ARRAY_PUSH(printing->arena, printing->diagnostics,
                   syntax_error_diagnostic(&db->interner, printing->arena, error, place_in_file(db, file, 0, 0)));
    }
}

bool print_source_errors(Printing *printing, ModuleId module) {
    size_t before = printing->diagnostics->count;
    const FileList *files = module_files(printing->db, module);
    FOR_EACH (file, *files) print_file_errors(printing, *file);
    return printing->diagnostics->count > before;
}

static void print_report(Printing *printing, const Finding *finding) {
    Db *db = printing->db;
    RecordList records = finding_records(db, finding);
    Remarks remarks = {0};
    for (const Record *remark = records.items + 1; remark < records.items + records.count; remark++) {
        Remark placed = {remark->code, db_text(db, remark->text), place_of_site(db, remark->site)};
        ARRAY_PUSH(printing->arena, &remarks, placed);
    }
    print_instantiation(printing, finding->instance, &remarks);
    printing_add(printing, records.items->code, place_of_site(db, records.items->site),
                 db_text(db, records.items->text), &remarks);
}

// Evaluation does not wait for the checks of ownership, and meets as ended storage what they refuse.
static bool has_cause(DiagnosticCode symptom, const bool reported[DIAGNOSTIC_CODE_COUNT]) {
    if (symptom != DIAG_CTE_EXECUTION_FAILED) return reported[symptom];
    return reported[DIAG_UNAVAILABLE] || reported[DIAG_UNINITIALIZED] || reported[DIAG_POSSIBLY_EMPTY] ||
           reported[DIAG_NEEDED_BY_DEFER] || reported[DIAG_BORROW_CONFLICT] || reported[DIAG_DANGLING_REFERENCE] ||
           reported[DIAG_REFERENCE_ESCAPES] || reported[DIAG_ILLEGAL_MOVE] || reported[DIAG_NOT_COPYABLE];
}

void print_findings(Printing *printing, const Gathering *gathering) {
    bool reported[DIAGNOSTIC_CODE_COUNT] = {0};
    FOR_EACH (finding, gathering->found) {
        if (finding->kind != FINDING_REPORT) continue;
        const Record *record = finding_records(printing->db, finding).items;
        reported[record->code] |= record->kind == RECORD_DIAGNOSTIC;
    }
    FOR_EACH (finding, gathering->found) {
        if (finding->kind != FINDING_REPORT) continue;
        const Record *record = finding_records(printing->db, finding).items;
        if (record->kind == RECORD_DIAGNOSTIC || !has_cause(record->code, reported)) print_report(printing, finding);
    }
    print_cycles(printing, gathering);
}
