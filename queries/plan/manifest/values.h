// Reading a manifest's tree, and what its values mean. Checking a manifest and making plans of it share these.
// Nothing here allocates but from the arena that it is given.
#pragma once

#include "core/base/array.h"
#include "core/diagnostics/diagnostic.h"
#include "core/model/platform.h"
#include "queries/plan/manifest/toml.h"

#define MANIFEST_PATH ".sec/sec.toml"

// Each of these three takes what another gives: a missing entry is an empty table at no place.
const TomlValue *toml_entry(const TomlValue *table, Text key) __attribute__((returns_nonnull));
const TomlValue *toml_get(const TomlValue *table, const char *key) __attribute__((returns_nonnull));
bool toml_exists(const TomlValue *value);

static inline bool toml_is(const TomlValue *value, const char *string) {
    return value->kind == TOML_STRING && text_equal(value->text, text_of(string));
}

// As in "an integer".
const char *toml_kind_name(TomlKind kind);
// The key that `wanted` may be a misspelling of, or else the keys that there are, as a sentence. Empty if none is.
Text toml_hint(Arena *arena, const TomlValue *table, Text wanted);

// Whether a target, variant or profile may have this name.
bool manifest_is_name(Text name);
bool manifest_is_identifier(Text name);
// Whether an integer or float can be written in Sec. Infinities and NaN cannot.
bool manifest_is_finite(const TomlValue *number);

// A target's source directory as a path from the root, with no `.` components. The root's is empty.
Text manifest_source(Arena *arena, const TomlValue *target);
// The `os-arch` of a variant, where `arm32` has become a member of its family.
Text manifest_platform_name(Arena *arena, const TomlValue *variant);

typedef struct {
    const char *name;
    const char *canonical;
    bool optimizes;
    bool unchecked;
} ProfilePreset;

// NULL for any other name, and past the end.
const ProfilePreset *manifest_preset(Text name);
const ProfilePreset *manifest_preset_at(size_t index);

// A target's own version field, or else the project's.
const TomlValue *manifest_version_field(const TomlValue *root, const TomlValue *target, const char *field);
// The field that a target's builds count in; missing if they do not.
const TomlValue *manifest_counter_field(const TomlValue *root, const TomlValue *target);

typedef struct {
    Text text;
    Text fault; // why the format cannot be used; empty if it can
} RenderedVersion;

RenderedVersion manifest_render_version(Arena *arena, const TomlValue *root, const TomlValue *target, uint64_t build);

// The diagnostic with this ID or name; DIAGNOSTIC_CODE_COUNT if there is none.
DiagnosticCode manifest_rule_subject(Text key);
