// A plan's parameters: those of the manifest with their overrides, and those of `--param`.
#include "core/base/order.h"
#include "queries/plan/project/planner.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utf8proc.h>

// A float keeps the digits that it was written with, as a Sec literal would.
static Text float_text(Arena *arena, Text written) {
    TextBuffer text = {.arena = arena};
    for (size_t i = written.bytes[0] == '+'; i < written.size; i++) {
        if (written.bytes[i] != '_') text_append(&text, (Text){written.bytes + i, 1});
    }
    return text_finish(&text);
}

static ParameterSetting setting_of(Arena *arena, const TomlValue *value) {
    switch (value->kind) {
    case TOML_BOOLEAN:
        return (ParameterSetting){value->key, PARAMETER_BOOLEAN, text_of(value->integer ? "true" : "false")};
    case TOML_INTEGER:
        return (ParameterSetting){value->key, PARAMETER_INTEGER, text_format(arena, "%" PRId64, value->integer)};
    case TOML_FLOAT: return (ParameterSetting){value->key, PARAMETER_FLOAT, float_text(arena, value->text)};
    default: return (ParameterSetting){value->key, PARAMETER_STRING, value->text};
    }
}

// A TOML boolean, number or quoted string; any other text is a string as it stands.
static TomlValue read_argument(Arena *arena, const char *written, bool wants_string) {
    Text line = text_format(arena, "value=%s", written);
    TomlDocument document = toml_parse(arena, line);
    const TomlValue *value = toml_get(&document.root, "value");
    bool is_whole = toml_exists(value) && value->range.start == strlen("value=") && value->range.end == line.size;
    bool is_scalar = value->kind == TOML_BOOLEAN || value->kind == TOML_INTEGER || value->kind == TOML_FLOAT;
    if (is_whole && (value->kind == TOML_STRING || (is_scalar && !wants_string && manifest_is_finite(value))))
        return *value;
    return (TomlValue){.kind = TOML_STRING, .text = text_of(written)};
}

static bool is_utf8(Text text) {
    utf8proc_int32_t scalar;
    for (utf8proc_ssize_t at = 0, size; at < (utf8proc_ssize_t)text.size; at += size) {
        size = utf8proc_iterate((const utf8proc_uint8_t *)text.bytes + at, (utf8proc_ssize_t)text.size - at, &scalar);
        if (size < 0) return false;
    }
    return true;
}

static bool read_override(Planner *planner, Text argument, TomlValue *value) {
    const char *equals = strchr(argument.bytes, '=');
    Text name = text_copy(planner->arena, (Text){argument.bytes, equals ? (size_t)(equals - argument.bytes) : 0});
    const TomlValue *declarations = toml_get(planner->root, "parameters");
    const TomlValue *declared = toml_entry(declarations, name);
    if (!equals || !is_utf8(argument) || !(toml_exists(declared) || manifest_is_identifier(name))) {
        PLANNER_ERROR(planner, DIAG_USAGE, "`--param` takes NAME=VALUE in UTF-8, not `%s`", argument.bytes);
        return false;
    }
    *value = read_argument(planner->arena, equals + 1, declared->kind == TOML_STRING);
    value->key = name;
    if (!planner->choice->in_project || declared->kind == value->kind) return true;
    if (toml_exists(declared)) {
        PLANNER_ERROR(planner, DIAG_USAGE, "the parameter `%s` is %s, and `--param` gives it %s, `%s`", name.bytes,
                      toml_kind_name(declared->kind), toml_kind_name(value->kind), equals + 1);
        planner_place(planner, declared->range);
    } else {
        PLANNER_ERROR(planner, DIAG_USAGE, "the manifest declares no parameter `%s`", name.bytes);
        planner_hint(planner, declarations, name);
    }
    return false;
}

typedef struct {
    ParameterSetting setting;
    size_t strength;
} Candidate;

static int by_name_then_strongest(const void *left_item, const void *right_item) {
    const Candidate *left = left_item;
    const Candidate *right = right_item;
    int order = text_compare(left->setting.name, right->setting.name);
    return order ? order : ORDER_OF(right->strength, left->strength);
}

void planner_resolve_parameters(Planner *planner, const Levels levels, PlanSettings *settings) {
    Arena *arena = planner->arena;
    Array(Candidate) candidates = {0};
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        FOR_EACH (value, *toml_get(levels[level], "parameters")) {
            ARRAY_PUSH(arena, &candidates, (Candidate){setting_of(arena, value), candidates.count});
        }
    }
    FOR_EACH (argument, planner->choice->parameters) {
        TomlValue value;
        if (!read_override(planner, text_of(*argument), &value)) continue;
        ARRAY_PUSH(arena, &candidates, (Candidate){setting_of(arena, &value), candidates.count});
    }
    if (!candidates.count) return;
    qsort(candidates.items, candidates.count, sizeof *candidates.items, by_name_then_strongest);
    Array(ParameterSetting) winners = {0};
    FOR_EACH (candidate, candidates) {
        if (candidate != candidates.items && text_equal(candidate->setting.name, candidate[-1].setting.name)) continue;
        ARRAY_PUSH(arena, &winners, candidate->setting);
    }
    settings->parameters.items = winners.items;
    settings->parameters.count = winners.count;
}
