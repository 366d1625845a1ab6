#include "queries/plan/manifest/values.h"

#include "core/base/nearest.h"

#include <inttypes.h>
#include <stdlib.h>

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define LETTERS LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

static const TomlValue MISSING = {.kind = TOML_TABLE, .key = {"", 0}, .text = {"", 0}};

static int compare_to_entry(const void *key, const void *entry) {
    return text_compare(*(const Text *)key, ((const TomlValue *)entry)->key);
}

const TomlValue *toml_entry(const TomlValue *table, Text key) {
    if (table->kind != TOML_TABLE || !table->count) return &MISSING;
    const TomlValue *entry = bsearch(&key, table->items, table->count, sizeof *entry, compare_to_entry);
    return entry ? entry : &MISSING;
}

const TomlValue *toml_get(const TomlValue *table, const char *key) {
    return toml_entry(table, text_of(key));
}

bool toml_exists(const TomlValue *value) {
    return value != &MISSING;
}

const char *toml_kind_name(TomlKind kind) {
    static const char *const NAMES[] = {[TOML_TABLE] = "a table",      [TOML_ARRAY] = "an array",
                                        [TOML_STRING] = "a string",    [TOML_INTEGER] = "an integer",
                                        [TOML_FLOAT] = "a float",      [TOML_BOOLEAN] = "a boolean",
                                        [TOML_TIME] = "a date or time"};
    return NAMES[kind];
}

Text toml_hint(Arena *arena, const TomlValue *table, Text wanted) {
    enum { MOST_LISTED = 12 };
    Nearest nearest = {.wanted = wanted};
    FOR_EACH (entry, *table) nearest_offer(&nearest, entry->key);
    if (nearest.best.size) return text_format(arena, "did you mean `%s`?", nearest.best.bytes);
    TextBuffer all = {.arena = arena};
    for (size_t i = 0; i < table->count && i < MOST_LISTED; i++) {
        text_appendf(&all, "%s`%s`", i ? ", " : "the manifest declares ", table->items[i].key.bytes);
    }
    if (table->count > MOST_LISTED) text_appendf(&all, " and %zu more", table->count - MOST_LISTED);
    return text_finish(&all);
}

static bool is_word(Text word, const char *first, const char *rest) {
    return word.size && strspn(word.bytes, first) && strspn(word.bytes, rest) == word.size;
}

bool manifest_is_name(Text name) {
    return is_word(name, LOWER_CASE, LOWER_CASE DIGITS "_-");
}

bool manifest_is_identifier(Text name) {
    for (size_t i = 0; i < name.size; i++) {
        char byte = name.bytes[i];
        if (!(byte & 0x80) && !(byte && strchr(i ? LETTERS DIGITS : LETTERS, byte))) return false;
    }
    return name.size > 0;
}

bool manifest_is_finite(const TomlValue *number) {
    return number->kind != TOML_FLOAT || !strchr(number->text.bytes, 'n');
}

Text manifest_source(Arena *arena, const TomlValue *target) {
    TextBuffer path = {.arena = arena};
    for (const char *rest = toml_get(target, "source")->text.bytes; *rest; rest += strspn(rest, "/")) {
        Text component = {rest, strcspn(rest, "/")};
        rest += component.size;
        if (text_equal(component, TEXT("."))) continue;
        text_appendf(&path, "%s%.*s", path.size ? "/" : "", TEXT_ARG(component));
    }
    return text_finish(&path);
}

Text manifest_platform_name(Arena *arena, const TomlValue *variant) {
    const TomlValue *os = toml_get(variant, "os");
    const char *arch = toml_get(variant, "arch")->text.bytes;
    if (strcmp(arch, "arm32") == 0) {
        bool is_hosted = !toml_is(os, "baremetal") && !toml_is(os, "freertos");
        Text cpu = toml_get(variant, "cpu")->text;
        arch = is_hosted ? "armv7" : text_starts_with(cpu, TEXT("cortex-m")) ? cpu.bytes : arch;
    }
    return text_format(arena, "%s-%s", os->text.bytes, arch);
}

const ProfilePreset *manifest_preset_at(size_t index) {
    static const ProfilePreset PRESETS[] = {
        {"debug", "debug", false, false},
        {"release-safe", "release-safe", true, false},
        {"release-fast", "release-fast", true, true},
        {"release", "release-safe", true, false},
        {"Debug", "debug", false, false},
        {"ReleaseSafe", "release-safe", true, false},
        {"ReleaseFast", "release-fast", true, true},
    };
    return index < COUNT_OF(PRESETS) ? &PRESETS[index] : NULL;
}

const ProfilePreset *manifest_preset(Text name) {
    const ProfilePreset *preset;
    for (size_t i = 0; (preset = manifest_preset_at(i)) && !text_equal(name, text_of(preset->name));) i++;
    return preset;
}

const TomlValue *manifest_version_field(const TomlValue *root, const TomlValue *target, const char *field) {
    const TomlValue *own = toml_get(toml_get(target, "version"), field);
    return toml_exists(own) ? own : toml_get(toml_get(root, "version"), field);
}

const TomlValue *manifest_counter_field(const TomlValue *root, const TomlValue *target) {
    if (!toml_get(toml_get(target, "build_counter"), "enabled")->integer) return &MISSING;
    return manifest_version_field(root, target, "build");
}

RenderedVersion manifest_render_version(Arena *arena, const TomlValue *root, const TomlValue *target, uint64_t build) {
    TextBuffer out = {.arena = arena};
    for (const char *rest = manifest_version_field(root, target, "format")->text.bytes; *rest;) {
        size_t size = *rest == '[' && strspn(rest + 1, LETTERS) ? strspn(rest + 1, LETTERS DIGITS) : 0;
        if (!size || rest[size + 1] != ']') {
            text_append(&out, (Text){rest++, 1});
            continue;
        }
        const char *name = text_copy(arena, (Text){rest + 1, size}).bytes;
        rest += size + 2;
        const TomlValue *field = manifest_version_field(root, target, name);
        if (field->kind == TOML_INTEGER) {
            text_appendf(&out, "%" PRIu64, strcmp(name, "build") == 0 ? build : (uint64_t)field->integer);
        } else if (strcmp(name, "userdefined") != 0) {
            return (RenderedVersion){.fault = text_format(arena, "`[%s]` is not a field of a version", name)};
        } else if (!field->text.size) {
            return (RenderedVersion){.fault = TEXT("it holds `[userdefined]`, which has no value")};
        } else {
            text_append(&out, field->text);
        }
    }
    return (RenderedVersion){text_finish(&out), out.size ? TEXT("") : TEXT("it is empty")};
}

DiagnosticCode manifest_rule_subject(Text key) {
    DiagnosticCode code = 0;
    for (; code < DIAGNOSTIC_CODE_COUNT; code++) {
        const DiagnosticKind *kind = diagnostic_kind(code);
        if (text_equal(key, text_of(kind->name)) || (kind->id && text_equal(key, text_of(kind->id)))) break;
    }
    return code;
}
