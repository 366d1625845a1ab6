// A project's manifest: its TOML tree, and all that is wrong with it. One result serves every plan.
#pragma once

#include "queries/plan/manifest/values.h"
#include "queries/source/files.h"

typedef struct {
    DiagnosticCode code;
    TomlRange range;
    Symbol message;
    Symbol help; // may be none
} ManifestError;

// Without errors, every key of the tree is known, has its type, and names something that is declared.
typedef struct {
    Fingerprint text;
    TomlValue root;
    Span(ManifestError) errors;
    Span(uint32_t) line_starts;
} Manifest;

// The key is the project's root directory.
DECLARE_QUERY(project_manifest, FileId, Manifest);
void manifest_fingerprint(Fingerprint *sum, const Manifest *manifest);

FileId manifest_file(Db *db, FileId directory);
// The workspace's manifest, and a place in it.
const Manifest *manifest_current(Db *db);
Place manifest_place(Db *db, TomlRange range);

// The checks of one manifest, in scratch memory.
typedef struct {
    Db *db;
    const TomlValue *root;
    Array(ManifestError) errors;
} Validation;

void manifest_error(Validation *validation, TomlRange range, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// These add to the last error.
void manifest_help(Validation *validation, const char *format, ...) __attribute__((format(printf, 2, 3)));
void manifest_suggest_key(Validation *validation, const TomlValue *table, Text wanted);
// A manifest with this many errors gets no more.
bool manifest_is_hopeless(const Validation *validation);

// Keys and the types of their values.
void manifest_check_shape(Validation *validation);
// What the values mean, in a manifest of the right shape.
void manifest_check_rules(Validation *validation);
