// The tables and keys that a manifest may have, and the check of a manifest against them.
#include "core/base/nearest.h"
#include "queries/plan/manifest/manifest.h"

typedef enum {
    FORM_TEXT,     // a string that is not empty; one of `choices`, if there are any
    FORM_ANY_TEXT, // a string
    FORM_TEXTS,    // an array of strings that are not empty
    FORM_BOOLEAN,
    FORM_COUNT, // an integer that is not negative
    FORM_TABLE, // with the keys `keys`
    FORM_NAMED, // a table of such tables, under names of the user's
    FORM_OPEN,  // a table whose keys rules.c knows
    FORM_GROUP, // no key, but more `keys` of the same table
} Form;

typedef struct Key {
    const char *name; // NULL ends a list
    Form form;
    bool is_required;
    const struct Key *keys;
    const char *choices; // each between backquotes
} Key;

// clang-format off
#define OPTIONAL(key, ...) {.name = key, .form = __VA_ARGS__}
#define REQUIRED(key, ...) {.name = key, .is_required = true, .form = __VA_ARGS__}
#define GROUP(list) {.name = "", .form = FORM_GROUP, .keys = (list)}

static const Key COMPILER_OPTIONS[] = {
    OPTIONAL("backend",         FORM_TEXT),
    OPTIONAL("warnings",        FORM_TEXT, .choices = "`default`, `all`, `error`, `off`"),
    OPTIONAL("bounds_checks",   FORM_BOOLEAN),
    OPTIONAL("overflow_checks", FORM_BOOLEAN),
    OPTIONAL("safety",          FORM_TEXT, .choices = "`checked`, `unchecked`"),
    OPTIONAL("optimization",    FORM_TEXT, .choices = "`none`, `speed`"),
    OPTIONAL("debug",           FORM_TEXT, .choices = "`line`, `full`"),
    OPTIONAL("strip",           FORM_BOOLEAN),
    {0}};

static const Key ALLOCATION[] = {
    OPTIONAL("mode",     FORM_TEXT, .choices = "`hosted`, `embedded-arena`, `noalloc`"),
    OPTIONAL("provider", FORM_TEXT),
    {0}};

static const Key DIAGNOSTICS[] = {OPTIONAL("rules", FORM_OPEN), {0}};

// What a variant, a target and the pair of them may each set.
static const Key OVERRIDES[] = {
    OPTIONAL("profile",     FORM_TEXT, .choices = "`hosted`, `rtos`, `baremetal`"),
    OPTIONAL("parameters",  FORM_OPEN),
    OPTIONAL("allocation",  FORM_TABLE, .keys = ALLOCATION),
    OPTIONAL("diagnostics", FORM_TABLE, .keys = DIAGNOSTICS),
    OPTIONAL("link",        FORM_TEXTS),
    GROUP(COMPILER_OPTIONS),
    {0}};

static const Key PROJECT[] = {
    REQUIRED("name",   FORM_TEXT),
    REQUIRED("uuid",   FORM_TEXT),
    OPTIONAL("module", FORM_TEXT),
    {0}};

#define VERSION_KEYS(NEED)                                                                                             \
    NEED("major", FORM_COUNT), NEED("minor", FORM_COUNT), NEED("revision", FORM_COUNT), NEED("build", FORM_COUNT),     \
    NEED("format", FORM_ANY_TEXT), OPTIONAL("userdefined", FORM_ANY_TEXT)

static const Key VERSION[] = {VERSION_KEYS(REQUIRED), {0}};
static const Key TARGET_VERSION[] = {VERSION_KEYS(OPTIONAL), {0}};

static const Key BUILD[] = {OPTIONAL("profile", FORM_TEXT), GROUP(COMPILER_OPTIONS), {0}};

static const Key C_BINDINGS[] = {
    REQUIRED("id",          FORM_TEXT),
    OPTIONAL("version",     FORM_TEXT),
    OPTIONAL("environment", FORM_TEXT),
    {0}};

static const Key VARIANT[] = {
    REQUIRED("os",                   FORM_TEXT),
    REQUIRED("arch",                 FORM_TEXT),
    OPTIONAL("abi",                  FORM_TEXT),
    OPTIONAL("cpu",                  FORM_TEXT),
    OPTIONAL("tune_cpu",             FORM_TEXT),
    OPTIONAL("features",             FORM_TEXTS),
    OPTIONAL("device",               FORM_TEXT),
    OPTIONAL("board",                FORM_TEXT),
    OPTIONAL("toolchain",            FORM_TEXT),
    OPTIONAL("c_runtime",            FORM_TEXT),
    OPTIONAL("c_runtime_version",    FORM_TEXT),
    OPTIONAL("c_bindings",           FORM_TABLE, .keys = C_BINDINGS),
    OPTIONAL("bit_precise_integers", FORM_BOOLEAN),
    GROUP(OVERRIDES),
    {0}};

static const Key BUILD_COUNTER[] = {
    OPTIONAL("enabled", FORM_BOOLEAN),
    OPTIONAL("scope",   FORM_TEXT, .choices = "`target`, `project`"),
    {0}};

static const Key TARGET[] = {
    REQUIRED("kind",          FORM_TEXT, .choices = "`command`, `library`, `firmware`, `test`"),
    REQUIRED("source",        FORM_TEXT),
    REQUIRED("variants",      FORM_TEXTS),
    OPTIONAL("artifact",      FORM_TEXT),
    OPTIONAL("variant",       FORM_NAMED, .keys = OVERRIDES),
    OPTIONAL("version",       FORM_TABLE, .keys = TARGET_VERSION),
    OPTIONAL("build_counter", FORM_TABLE, .keys = BUILD_COUNTER),
    GROUP(OVERRIDES),
    {0}};

static const Key CTE[] = {
    OPTIONAL("steps",      FORM_COUNT),
    OPTIONAL("depth",      FORM_COUNT),
    OPTIONAL("memory",     FORM_COUNT),
    OPTIONAL("value_size", FORM_COUNT),
    {0}};

static const Key ANALYSIS[] = {OPTIONAL("lsp_depth", FORM_TEXT, .choices = "`interactive`, `standard`, `deep`"), {0}};

static const Key FORMAT[] = {
    OPTIONAL("indentation_width",     FORM_COUNT),
    OPTIONAL("max_alignment_padding", FORM_COUNT),
    OPTIONAL("format_version",        FORM_COUNT),
    {0}};

static const Key HARDWARE[] = {
    OPTIONAL("region",   FORM_OPEN),
    OPTIONAL("resource", FORM_OPEN),
    OPTIONAL("endpoint", FORM_OPEN),
    {0}};

static const Key MANIFEST[] = {
    REQUIRED("project",     FORM_TABLE, .keys = PROJECT),
    REQUIRED("version",     FORM_TABLE, .keys = VERSION),
    OPTIONAL("build",       FORM_TABLE, .keys = BUILD),
    OPTIONAL("profile",     FORM_NAMED, .keys = COMPILER_OPTIONS),
    OPTIONAL("parameters",  FORM_OPEN),
    OPTIONAL("variant",     FORM_NAMED, .keys = VARIANT),
    OPTIONAL("target",      FORM_NAMED, .keys = TARGET),
    OPTIONAL("cte",         FORM_TABLE, .keys = CTE),
    OPTIONAL("analysis",    FORM_TABLE, .keys = ANALYSIS),
    OPTIONAL("diagnostics", FORM_TABLE, .keys = DIAGNOSTICS),
    OPTIONAL("format",      FORM_TABLE, .keys = FORMAT),
    OPTIONAL("hardware",    FORM_TABLE, .keys = HARDWARE),
    {0}};
// clang-format on

typedef Array(const Key *) Keys;

static void list_keys(Db *db, const Key *list, Keys *keys) {
    for (const Key *key = list; key->name; key++) {
        if (key->form == FORM_GROUP) {
            list_keys(db, key->keys, keys);
        } else {
            PUSH(db, keys, key);
        }
    }
}

static bool has_kind(Validation *validation, const TomlValue *value, TomlKind kind, const char *subject) {
    if (value->kind == kind) return true;
    manifest_error(validation, value->range, "%s must be %s, not %s", subject, toml_kind_name(kind),
                   toml_kind_name(value->kind));
    return false;
}

static void check_text(Validation *validation, const TomlValue *value, const Key *key, const char *subject) {
    if (!has_kind(validation, value, TOML_STRING, subject)) return;
    const char *text = value->text.bytes;
    if (strlen(text) != value->text.size) {
        manifest_error(validation, value->range, "%s cannot hold a NUL", subject);
    } else if (!*text && key->form != FORM_ANY_TEXT) {
        manifest_error(validation, value->range, "%s cannot be empty", subject);
    } else if (key->choices && (strchr(text, ',') || !strstr(key->choices, db_format(validation->db, "`%s`", text)))) {
        manifest_error(validation, value->range, "%s cannot be `%s`", subject, text);
        manifest_help(validation, "it is one of %s", key->choices);
    }
}

static void check_table(Validation *validation, const TomlValue *table, const Key *list, const char *path);

static void check_named(Validation *validation, const TomlValue *table, const Key *key, const char *path) {
    FOR_EACH (entry, *table) {
        const char *inner = db_format(validation->db, "%s.%s", path, entry->key.bytes);
        if (!manifest_is_name(entry->key)) {
            manifest_error(validation, entry->key_range, "`%s` cannot be the name of a %s", entry->key.bytes,
                           key->name);
            manifest_help(validation, "a name is a lower-case letter, then lower-case letters, digits, `_` and `-`");
        } else if (has_kind(validation, entry, TOML_TABLE, db_format(validation->db, "`%s`", inner))) {
            check_table(validation, entry, key->keys, inner);
        }
    }
}

static void check_value(Validation *validation, const TomlValue *value, const Key *key, const char *path) {
    Db *db = validation->db;
    const char *subject = db_format(db, "`%s`", path);
    switch (key->form) {
    case FORM_TEXT:
    case FORM_ANY_TEXT: check_text(validation, value, key, subject); break;
    case FORM_TEXTS:
        if (!has_kind(validation, value, TOML_ARRAY, subject)) break;
        subject = db_format(db, "an element of `%s`", path);
        FOR_EACH (element, *value) check_text(validation, element, key, subject);
        break;
    case FORM_BOOLEAN: has_kind(validation, value, TOML_BOOLEAN, subject); break;
    case FORM_COUNT:
        if (has_kind(validation, value, TOML_INTEGER, subject) && value->integer < 0) {
            manifest_error(validation, value->range, "%s cannot be negative", subject);
        }
        break;
    case FORM_TABLE:
        if (has_kind(validation, value, TOML_TABLE, subject)) check_table(validation, value, key->keys, path);
        break;
    case FORM_NAMED:
        if (has_kind(validation, value, TOML_TABLE, subject)) check_named(validation, value, key, path);
        break;
    case FORM_OPEN: has_kind(validation, value, TOML_TABLE, subject); break;
    case FORM_GROUP: break;
    }
}

// Returns the key that was likely meant.
static Text report_unknown(Validation *validation, const TomlValue *entry, const Keys *keys, const char *place) {
    Nearest nearest = {.wanted = entry->key};
    TextBuffer all = {.arena = db_scratch(validation->db)};
    FOR_EACH (key, *keys) {
        nearest_offer(&nearest, text_of((*key)->name));
        text_appendf(&all, "%s`%s`", all.size ? ", " : "", (*key)->name);
    }
    manifest_error(validation, entry->key_range, "unknown %s `%s` in %s", entry->kind == TOML_TABLE ? "table" : "key",
                   entry->key.bytes, place);
    if (nearest.best.size) {
        manifest_help(validation, "did you mean `%s`?", nearest.best.bytes);
    } else {
        manifest_help(validation, "it may have %s", text_finish(&all).bytes);
    }
    return nearest.best;
}

static void check_table(Validation *validation, const TomlValue *table, const Key *list, const char *path) {
    Db *db = validation->db;
    const char *place = *path ? db_format(db, "`[%s]`", path) : "the manifest";
    Keys keys = {0};
    list_keys(db, list, &keys);
    Map meant = {0}; // a misspelt key is not missing as well
    FOR_EACH (entry, *table) {
        if (manifest_is_hopeless(validation)) return;
        const Key *known = NULL;
        FOR_EACH (key, keys) known = text_equal(entry->key, text_of((*key)->name)) ? *key : known;
        if (known) check_value(validation, entry, known, db_format(db, "%s%s%s", path, *path ? "." : "", known->name));
        Text name = known ? entry->key : report_unknown(validation, entry, &keys, place);
        if (name.size) *map_slot(db_scratch(db), &meant, db_symbol(db, name).hash) = true;
    }
    FOR_EACH (key, keys) {
        if (!(*key)->is_required || map_get(&meant, db_symbol(db, text_of((*key)->name)).hash)) continue;
        manifest_error(validation, table->range, *path ? "%s needs the key `%s`" : "%s needs the table `[%s]`", place,
                       (*key)->name);
    }
}

void manifest_check_shape(Validation *validation) {
    check_table(validation, validation->root, MANIFEST, "");
}
