// The rules of a manifest that go beyond its shape: formats of values, and what one table says of another.
#include "core/base/nearest.h"
#include "queries/plan/manifest/manifest.h"

#include <ctype.h>

static Arena *scratch(const Validation *validation) {
    return db_scratch(validation->db);
}

static bool is_uuid(Text text) {
    Text pattern = TEXT("00000000-0000-0000-0000-000000000000");
    for (size_t i = 0; i < text.size && i < pattern.size; i++) {
        if (!strchr(pattern.bytes[i] == '-' ? "-" : "0123456789abcdef", text.bytes[i])) return false;
    }
    return text.size == pattern.size && !text_equal(text, pattern);
}

static void check_project(Validation *validation, const TomlValue *project) {
    const TomlValue *uuid = toml_get(project, "uuid");
    if (!is_uuid(uuid->text)) {
        manifest_error(validation, uuid->range, "`project.uuid` is not a UUID that can identify a project");
        manifest_help(validation, "write one in lower case with hyphens, and not all zeroes; `uuidgen` makes one");
    }
    const TomlValue *module = toml_get(project, "module");
    if (toml_exists(module) && !manifest_is_identifier(module->text)) {
        manifest_error(validation, module->range, "`project.module` must be an identifier");
    }
}

// `owner` is a target, or the root.
static void check_version(Validation *validation, const TomlValue *owner) {
    const TomlValue *version = toml_get(owner, "version");
    const TomlValue *label = toml_get(version, "userdefined");
    bool is_valid = !toml_exists(label) || label->text.size || owner != validation->root;
    for (size_t i = 0; i < label->text.size; i++) {
        is_valid &= isalnum((unsigned char)label->text.bytes[i]) || (i && strchr("._-", label->text.bytes[i]));
    }
    if (!is_valid) {
        manifest_error(validation, label->range, "`userdefined` cannot be `%s`", label->text.bytes);
        manifest_help(validation, "it is a letter or digit, then letters, digits, `.`, `_` and `-`");
        return;
    }
    const TomlValue *format = toml_get(version, "format");
    if (!toml_exists(format) && !toml_exists(label)) return;
    Text fault = manifest_render_version(scratch(validation), validation->root, owner, 0).fault;
    if (!fault.size) return;
    manifest_error(validation, (toml_exists(format) ? format : label)->range, "the version's format cannot be used: %s",
                   fault.bytes);
    manifest_help(validation, "it may hold `[major]`, `[minor]`, `[revision]`, `[build]` and `[userdefined]`");
}

static void check_parameters(Validation *validation, const TomlValue *parameters) {
    const TomlValue *declarations = toml_get(validation->root, "parameters");
    FOR_EACH (value, *parameters) {
        const char *name = value->key.bytes;
        const TomlValue *declared = toml_entry(declarations, value->key);
        if (!toml_exists(declared)) {
            manifest_error(validation, value->key_range, "`[parameters]` does not declare `%s`", name);
            manifest_suggest_key(validation, declarations, value->key);
        } else if (declared->kind != value->kind) {
            manifest_error(validation, value->range, "the parameter `%s` is %s, and cannot become %s", name,
                           toml_kind_name(declared->kind), toml_kind_name(value->kind));
        } else if (value->kind == TOML_TABLE || value->kind == TOML_ARRAY || value->kind == TOML_TIME) {
            manifest_error(validation, value->range, "the parameter `%s` cannot be %s", name,
                           toml_kind_name(value->kind));
            manifest_help(validation, "a parameter is a boolean, an integer, a float or a string");
        } else if (!manifest_is_finite(value)) {
            manifest_error(validation, value->range, "the parameter `%s` must be a finite number", name);
        }
    }
}

// Sec gives these an identity, and this compiler never reports them.
static bool is_silent_rule(Text key) {
    static const char *const SILENT[] = {"A2001", "performance.large-value-parameter",
                                         "A3001", "ownership.implicit-discarded-result",
                                         "S3002", "S3004",
                                         "S3005", "S3101",
                                         "S3102", "S3103",
                                         "S3104", "S3105",
                                         "S3106", "S3107"};
    for (size_t i = 0; i < COUNT_OF(SILENT); i++) {
        if (text_equal(key, text_of(SILENT[i]))) return true;
    }
    return false;
}

static void check_rule(Validation *validation, const TomlValue *rule) {
    DiagnosticCode code = manifest_rule_subject(rule->key);
    bool is_known = code != DIAGNOSTIC_CODE_COUNT;
    if (!is_known && !is_silent_rule(rule->key)) {
        manifest_error(validation, rule->key_range, "no diagnostic has the ID or name `%s`", rule->key.bytes);
        Nearest nearest = {.wanted = rule->key};
        for (code = 0; code < DIAGNOSTIC_CODE_COUNT; code++)
            nearest_offer(&nearest, text_of(diagnostic_kind(code)->name));
        if (nearest.best.size) manifest_help(validation, "did you mean `%s`?", nearest.best.bytes);
        if (rule->kind == TOML_TABLE) manifest_help(validation, "put a name that holds a dot in quotes");
    } else if (!toml_is(rule, "error") && !toml_is(rule, "warning") && !toml_is(rule, "info") &&
               !toml_is(rule, "off")) {
        manifest_error(validation, rule->range, "a rule is `\"off\"`, `\"info\"`, `\"warning\"` or `\"error\"`");
    } else if (is_known && diagnostic_kind(code)->severity == SEVERITY_ERROR && !toml_is(rule, "error")) {
        manifest_error(validation, rule->range, "`%s` is mandatory, and always an error", rule->key.bytes);
    }
}

// Any table that may hold compiler options or overrides.
static void check_settings(Validation *validation, const TomlValue *table) {
    static const char *const CHECKS[] = {"bounds_checks", "overflow_checks"};
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        const TomlValue *check = toml_get(table, CHECKS[i]);
        if (!toml_exists(check) || check->integer) continue;
        manifest_error(validation, check->range, "`%s` cannot be turned off by itself", CHECKS[i]);
        manifest_help(validation, "`safety = \"unchecked\"` removes all implicit checks");
    }
    check_parameters(validation, toml_get(table, "parameters"));
    const TomlValue *allocation = toml_get(table, "allocation");
    const TomlValue *provider = toml_get(allocation, "provider");
    if (toml_exists(provider) && toml_is(toml_get(allocation, "mode"), "noalloc")) {
        manifest_error(validation, provider->key_range, "the mode `noalloc` has no provider");
    }
    FOR_EACH (rule, *toml_get(toml_get(table, "diagnostics"), "rules")) {
        if (!manifest_is_hopeless(validation)) check_rule(validation, rule);
    }
}

static void check_variant(Validation *validation, const TomlValue *variant) {
    check_settings(validation, variant);
    Text name = manifest_platform_name(scratch(validation), variant);
    const Platform *platform = platform_named(name);
    const TomlValue *os = toml_get(variant, "os");
    const TomlValue *cpu = toml_get(variant, "cpu");
    if (platform && toml_exists(cpu) && !platform_has_cpu(platform->arch, cpu->text.bytes)) {
        manifest_error(validation, cpu->range, "`%s` is not a processor of `%s`", cpu->text.bytes, platform->arch);
    }
    if (platform || platform_is_unsupported(name)) return;
    manifest_error(validation, (platform_knows_os(os->text.bytes) ? toml_get(variant, "arch") : os)->range,
                   "there is no platform `%s`", name.bytes);
    TextBuffer all = {.arena = scratch(validation)};
    for (size_t i = 0; platform_at(i); i++) text_appendf(&all, "%s%s", i ? ", " : "", platform_at(i)->name);
    manifest_help(validation, "as os-arch, the platforms are %s", text_finish(&all).bytes);
    if (text_ends_with(name, TEXT("-arm32")))
        manifest_help(validation, "name the core too, as in `cpu = \"cortex-m4\"`");
}

static void check_source(Validation *validation, const TomlValue *target) {
    const TomlValue *source = toml_get(target, "source");
    const char *enclosed = db_format(validation->db, "/%s/", manifest_source(scratch(validation), target).bytes);
    if (source->text.bytes[0] == '/' || strstr(enclosed, "/../") || strchr(enclosed, '\\')) {
        manifest_error(validation, source->range, "`source` must be a directory of the project");
        manifest_help(validation, "write its path from the root, with `/` and without `..`");
    } else if (text_starts_with(text_of(enclosed), TEXT("/bin/")) ||
               text_starts_with(text_of(enclosed), TEXT("/.sec/"))) {
        manifest_error(validation, source->range, "`%s` holds no source", source->text.bytes);
    } else if (text_starts_with(text_of(enclosed), TEXT("/tests/")) && !toml_is(toml_get(target, "kind"), "test")) {
        manifest_error(validation, source->range, "only a `test` target has its source under `tests`");
    }
    const TomlValue *artifact = toml_get(target, "artifact");
    if (strpbrk(artifact->text.bytes, "/\\\n") || toml_is(artifact, ".") || toml_is(artifact, "..") ||
        text_ends_with(artifact->text, TEXT(".sec"))) {
        manifest_error(validation, artifact->range,
                       "`artifact` must be a file's name, with no directory and no `.sec`");
    }
}

static void check_target_variants(Validation *validation, const TomlValue *target) {
    Db *db = validation->db;
    const TomlValue *declared = toml_get(validation->root, "variant");
    const TomlValue *variants = toml_get(target, "variants");
    if (!variants->count) manifest_error(validation, variants->range, "a target needs at least one variant");
    Map listed = {0};
    FOR_EACH (name, *variants) {
        if (!map_add(db_scratch(db), &listed, db_symbol(db, name->text).hash)) {
            manifest_error(validation, name->range, "the variant `%s` is listed twice", name->text.bytes);
        } else if (!toml_exists(toml_entry(declared, name->text))) {
            manifest_error(validation, name->range, "there is no table `[variant.%s]`", name->text.bytes);
            manifest_suggest_key(validation, declared, name->text);
        }
    }
    FOR_EACH (pair, *toml_get(target, "variant")) {
        check_settings(validation, pair);
        if (map_get(&listed, db_symbol(db, pair->key).hash)) continue;
        manifest_error(validation, pair->key_range, "`%s` is not among the variants of the target `%s`",
                       pair->key.bytes, target->key.bytes);
    }
}

static void check_counter(Validation *validation, const TomlValue *target) {
    const TomlValue *counter = toml_get(target, "build_counter");
    if (!toml_get(counter, "enabled")->integer) return;
    const TomlValue *own = toml_get(toml_get(target, "version"), "build");
    bool is_shared = toml_is(toml_get(counter, "scope"), "project");
    if (is_shared && toml_exists(own)) {
        manifest_error(validation, own->key_range,
                       "a target that counts the project's builds has no `build` of its own");
    } else if (!is_shared && !toml_exists(own)) {
        manifest_error(validation, counter->range, "this counter needs `build` in `[target.%s.version]`",
                       target->key.bytes);
        manifest_help(validation, "add it, or count in `[version]` with `scope = \"project\"`");
    }
}

static void check_default_profile(Validation *validation, const TomlValue *chosen) {
    const TomlValue *profiles = toml_get(validation->root, "profile");
    if (!toml_exists(chosen) || manifest_preset(chosen->text) || toml_exists(toml_entry(profiles, chosen->text)))
        return;
    manifest_error(validation, chosen->range, "there is no profile `%s`", chosen->text.bytes);
    manifest_help(validation, "it is `debug`, `release-safe`, `release-fast`, or the name of a `[profile.NAME]`");
}

static void check_format(Validation *validation, const TomlValue *format) {
    enum { MOST_PADDING = 1024 };
    const TomlValue *width = toml_get(format, "indentation_width");
    if (toml_exists(width) && width->integer != 2 && width->integer != 4 && width->integer != 6)
        manifest_error(validation, width->range, "`indentation_width` is 2, 4 or 6");
    const TomlValue *padding = toml_get(format, "max_alignment_padding");
    if (toml_exists(padding) && (padding->integer < 1 || padding->integer > MOST_PADDING)) {
        manifest_error(validation, padding->range, "`max_alignment_padding` is from 1 to %d", MOST_PADDING);
    }
}

void manifest_check_rules(Validation *validation) {
    const TomlValue *root = validation->root;
    check_project(validation, toml_get(root, "project"));
    check_version(validation, root);
    check_settings(validation, root);
    check_settings(validation, toml_get(root, "build"));
    check_default_profile(validation, toml_get(toml_get(root, "build"), "profile"));
    check_format(validation, toml_get(root, "format"));
    FOR_EACH (profile, *toml_get(root, "profile")) check_settings(validation, profile);
    FOR_EACH (variant, *toml_get(root, "variant")) check_variant(validation, variant);
    FOR_EACH (target, *toml_get(root, "target")) {
        check_settings(validation, target);
        check_source(validation, target);
        check_target_variants(validation, target);
        check_version(validation, target);
        check_counter(validation, target);
    }
    FOR_EACH (table, *toml_get(root, "hardware")) {
        if (!table->count) continue;
        manifest_error(validation, table->range, "hardware declared in the manifest is not implemented yet");
        manifest_help(validation, "declare it in the source, with `hardware %s`", table->key.bytes);
        validation->errors.items[validation->errors.count - 1].code = DIAG_IMPLEMENTATION_GAP;
    }
}
