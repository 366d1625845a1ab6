#include "queries/plan/manifest/manifest.h"

FileId manifest_file(Db *db, FileId directory) {
    return file_in_directory(db, directory, TEXT(MANIFEST_PATH));
}

static FileId workspace_root(Db *db) {
    return file_id(db, ORIGIN_WORKSPACE, TEXT(""));
}

const Manifest *manifest_current(Db *db) {
    return project_manifest(db, workspace_root(db));
}

Place manifest_place(Db *db, TomlRange range) {
    const Manifest *manifest = manifest_current(db);
    return (Place){.path = TEXT(MANIFEST_PATH),
                   .source = file_text(db, manifest_file(db, workspace_root(db)))->text,
                   .line_starts = {manifest->line_starts.items, manifest->line_starts.count},
                   .start = range.start,
                   .end = range.end};
}

void manifest_error(Validation *validation, TomlRange range, const char *format, ...) {
    Db *db = validation->db;
    va_list arguments;
    va_start(arguments, format);
    Symbol message = db_symbol(db, text_vformat(db_scratch(db), format, arguments));
    va_end(arguments);
    PUSH(db, &validation->errors, (ManifestError){.code = DIAG_INVALID_MANIFEST, .range = range, .message = message});
}

void manifest_help(Validation *validation, const char *format, ...) {
    Db *db = validation->db;
    va_list arguments;
    va_start(arguments, format);
    Symbol help = db_symbol(db, text_vformat(db_scratch(db), format, arguments));
    va_end(arguments);
    validation->errors.items[validation->errors.count - 1].help = help;
}

bool manifest_is_hopeless(const Validation *validation) {
    enum { MOST_ERRORS = 50 };
    return validation->errors.count >= MOST_ERRORS;
}

void manifest_suggest_key(Validation *validation, const TomlValue *table, Text wanted) {
    Text hint = manifest_is_hopeless(validation) ? TEXT("") : toml_hint(db_scratch(validation->db), table, wanted);
    if (hint.size) manifest_help(validation, "%s", hint.bytes);
}

static TomlValue keep_value(Db *db, TomlValue value) {
    value.key = db_text(db, db_symbol(db, value.key));
    value.text = db_text(db, db_symbol(db, value.text));
    TomlValue *items = engine_keep(db->engine, NULL, value.count * sizeof *items);
    for (size_t i = 0; i < value.count; i++) items[i] = keep_value(db, value.items[i]);
    value.items = items;
    return value;
}

Manifest compute_project_manifest(Db *db, FileId key) {
    const FileText *file = file_text(db, manifest_file(db, key));
    Manifest manifest = {.text = file->fingerprint};
    Array(uint32_t) line_starts = {0};
    PUSH(db, &line_starts, text_bom_size(file->text));
    for (uint32_t at = 0; at < file->text.size; at++) {
        if (file->text.bytes[at] == '\n') PUSH(db, &line_starts, at + 1);
    }
    KEEP(db, manifest.line_starts, line_starts);

    TomlDocument document = toml_parse(db_scratch(db), file->text);
    Validation validation = {.db = db, .root = &document.root};
    if (document.error.size) {
        manifest_error(&validation, document.error_range, "the manifest is not TOML: %s", document.error.bytes);
    } else {
        manifest_check_shape(&validation);
    }
    if (!validation.errors.count) manifest_check_rules(&validation);
    if (!validation.errors.count) manifest.root = keep_value(db, document.root);
    KEEP(db, manifest.errors, validation.errors);
    return manifest;
}

void manifest_fingerprint(Fingerprint *sum, const Manifest *manifest) {
    FINGERPRINT_VALUE(sum, manifest->text);
}
