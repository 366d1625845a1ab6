// The settings of one target and variant. The strongest table that has a key decides, and the command line beats all.
#include "queries/plan/project/planner.h"

#include <inttypes.h>

static const TomlValue *strongest(const Levels levels, size_t weakest, const char *key) {
    size_t level = LEVEL_COUNT - 1;
    while (level > weakest && !toml_exists(toml_get(levels[level], key))) level--;
    return toml_get(levels[level], key);
}

static const TomlValue *option(const Levels levels, const char *key) {
    return strongest(levels, LEVEL_BUILD, key);
}

// A profile of the manifest's own starts from the preset of its name, or else from `debug`.
static void resolve_profile(Planner *planner, Levels levels, ProjectPlan *plan) {
    const PlanChoice *choice = planner->choice;
    Text name = choice->profile ? text_of(choice->profile) : toml_get(levels[LEVEL_BUILD], "profile")->text;
    plan->profile = name.size || choice->profile ? name : TEXT("debug");
    const ProfilePreset *preset = manifest_preset(plan->profile);
    const TomlValue *profiles = toml_get(planner->root, "profile");
    levels[LEVEL_PROFILE] = toml_entry(profiles, plan->profile);
    const ProfilePreset *alias;
    for (size_t i = 0; preset && !toml_exists(levels[LEVEL_PROFILE]) && (alias = manifest_preset_at(i)); i++) {
        if (strcmp(alias->canonical, preset->canonical) == 0) levels[LEVEL_PROFILE] = toml_get(profiles, alias->name);
    }
    if (!preset && !toml_exists(levels[LEVEL_PROFILE])) {
        PLANNER_ERROR(planner, DIAG_USAGE, "`--profile` cannot be `%s`", plan->profile.bytes);
        PLANNER_HELP(planner, "it is one of debug, release-safe, release-fast, or a profile of a project's manifest");
        planner_hint(planner, profiles, plan->profile);
    }
    plan->request.settings.facts[BUILD_BuildProfile] = preset ? text_of(preset->canonical) : plan->profile;
    if (!preset) preset = manifest_preset(TEXT("debug"));

    const TomlValue *optimization = option(levels, "optimization");
    plan->optimize = toml_exists(optimization) ? toml_is(optimization, "speed") : preset->optimizes;
    plan->debug_information =
        (toml_exists(option(levels, "debug")) || !plan->optimize) && !option(levels, "strip")->integer;
    const TomlValue *safety = option(levels, "safety");
    plan->request.unchecked = choice->unchecked.is_given ? choice->unchecked.value
                              : toml_exists(safety)      ? toml_is(safety, "unchecked")
                                                         : preset->unchecked;
}

// By its name, as a platform that this compiler lacks has no facts.
static bool is_bare(const ProjectPlan *plan) {
    return text_starts_with(plan->platform_name, TEXT("baremetal-"));
}

static void resolve_platform(Planner *planner, const Selection *selection, ProjectPlan *plan) {
    const TomlValue *variant = selection->variant;
    CompilerRequest *request = &plan->request;
    const Platform *asked = planner->choice->platform ? planner->choice->platform : platform_host();
    plan->platform_name = toml_exists(variant) ? manifest_platform_name(planner->arena, variant) : text_of(asked->name);
    request->platform = platform_named(plan->platform_name);
    const TomlValue *bit_precise = toml_get(variant, "bit_precise_integers");
    request->lacks_bit_precise_integers = toml_exists(bit_precise) && !bit_precise->integer;
    request->settings.cpu = toml_get(variant, "cpu")->text;
    request->settings.device = toml_get(variant, "device")->text;
    request->settings.board = toml_get(variant, "board")->text;

    request->kind = is_bare(plan) ? TARGET_FIRMWARE : TARGET_COMMAND;
    for (TargetKind kind = 0; kind < TARGET_KIND_COUNT; kind++) {
        if (toml_is(toml_get(selection->target, "kind"), target_kind_name(kind))) request->kind = kind;
    }
    if (planner->choice->scope == SCOPE_TEST) request->kind = TARGET_TEST;
}

static void resolve_budgets(const Planner *planner, uint64_t budgets[BUDGET_COUNT]) {
    static const struct {
        const char *key;
        uint64_t otherwise;
    } BUDGETS[BUDGET_COUNT] = {[BUDGET_STEPS] = {"steps", 500000000},
                               [BUDGET_DEPTH] = {"depth", 10000},
                               [BUDGET_MEMORY] = {"memory", 512 << 20},
                               [BUDGET_VALUE_SIZE] = {"value_size", 64 << 20}};
    for (size_t i = 0; i < BUDGET_COUNT; i++) {
        const TomlValue *written = toml_get(toml_get(planner->root, "cte"), BUDGETS[i].key);
        GivenNumber given = planner->choice->budgets[i];
        budgets[i] = given.is_given         ? given.value
                     : toml_exists(written) ? (uint64_t)written->integer
                                            : BUDGETS[i].otherwise;
    }
}

static uint64_t resolve_build_number(Planner *planner, const TomlValue *target, BuildCounter *counter) {
    const PlanChoice *choice = planner->choice;
    if (choice->build_number.is_given) return choice->build_number.value;
    const TomlValue *field = manifest_version_field(planner->root, target, "build");
    if (!choice->counts_build || !toml_exists(manifest_counter_field(planner->root, target))) return field->integer;
    if (field->integer == INT64_MAX) {
        PLANNER_ERROR(planner, DIAG_BUILD_COUNTER, "the build counter has reached its largest value");
        planner_place(planner, field->range);
    }
    bool is_own = field == toml_get(toml_get(target, "version"), "build");
    *counter = (BuildCounter){true, is_own ? target->key : TEXT(""), field->integer};
    return (uint64_t)field->integer + 1;
}

static Text version_number(const Planner *planner, const TomlValue *target, const char *field) {
    return text_format(planner->arena, "%" PRId64, manifest_version_field(planner->root, target, field)->integer);
}

static void resolve_facts(Planner *planner, const Levels levels, ProjectPlan *plan) {
    const TomlValue *root = planner->root;
    const TomlValue *target = levels[LEVEL_TARGET];
    uint64_t build = resolve_build_number(planner, target, &plan->counter);
    const char *arch = strchr(plan->platform_name.bytes, '-') + 1;
    Text *facts = plan->request.settings.facts;
    facts[BUILD_ProjectUUID] = toml_get(toml_get(root, "project"), "uuid")->text;
    facts[BUILD_ProjectName] = toml_get(toml_get(root, "project"), "name")->text;
    facts[BUILD_TargetName] = target->key;
    facts[BUILD_VariantName] = levels[LEVEL_VARIANT]->key;
    facts[BUILD_VersionMajor] = version_number(planner, target, "major");
    facts[BUILD_VersionMinor] = version_number(planner, target, "minor");
    facts[BUILD_VersionRevision] = version_number(planner, target, "revision");
    facts[BUILD_VersionBuild] = text_format(planner->arena, "%" PRIu64, build);
    facts[BUILD_VersionUserDefined] = manifest_version_field(root, target, "userdefined")->text;
    facts[BUILD_VersionRendered] = manifest_render_version(planner->arena, root, target, build).text;
    facts[BUILD_OperatingSystem] = toml_get(levels[LEVEL_VARIANT], "os")->text;
    facts[BUILD_Architecture] = text_of(arch);
    Text profile = strongest(levels, LEVEL_VARIANT, "profile")->text;
    facts[BUILD_TargetProfile] = profile.size ? profile : is_bare(plan) ? TEXT("baremetal") : TEXT("hosted");
}

static AllocationPolicy resolve_allocation(const Levels levels) {
    Levels tables;
    for (size_t level = 0; level < LEVEL_COUNT; level++) tables[level] = toml_get(levels[level], "allocation");
    const TomlValue *mode = option(tables, "mode");
    const TomlValue *provider = option(tables, "provider");
    if (toml_is(mode, "noalloc")) return ALLOCATION_FORBIDDEN;
    bool is_system = !toml_exists(provider) || toml_is(provider, "sec.system-heap.v1");
    return is_system && !toml_is(mode, "embedded-arena") ? ALLOCATION_HOSTED : ALLOCATION_SUPPLIED;
}

static RuleSetting rule_setting(const TomlValue *value) {
    if (toml_is(value, "off")) return RULE_OFF;
    if (toml_is(value, "info")) return RULE_INFORMATION;
    if (toml_is(value, "warning")) return RULE_WARNING;
    return toml_is(value, "error") ? RULE_ERROR : RULE_DEFAULT;
}

static void resolve_rules(const Levels levels, uint8_t rules[DIAGNOSTIC_CODE_COUNT]) {
    RuleSetting warnings = rule_setting(option(levels, "warnings"));
    for (DiagnosticCode code = 0; warnings && code < DIAGNOSTIC_CODE_COUNT; code++) {
        if (diagnostic_kind(code)->severity == SEVERITY_WARNING) rules[code] = warnings;
    }
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        FOR_EACH (rule, *toml_get(toml_get(levels[level], "diagnostics"), "rules")) {
            DiagnosticCode code = manifest_rule_subject(rule->key);
            if (code != DIAGNOSTIC_CODE_COUNT) rules[code] = rule_setting(rule);
        }
    }
}

void project_apply_rules(const ProjectPlan *plan, Diagnostics *diagnostics) {
    static const Severity SEVERITIES[] = {
        [RULE_INFORMATION] = SEVERITY_INFORMATION, [RULE_WARNING] = SEVERITY_WARNING, [RULE_ERROR] = SEVERITY_ERROR};
    size_t kept = 0;
    FOR_EACH (diagnostic, *diagnostics) {
        RuleSetting rule = plan->rules[diagnostic->code];
        if (rule == RULE_OFF) continue;
        diagnostic->has_own_severity = rule != RULE_DEFAULT;
        diagnostic->severity = SEVERITIES[rule];
        diagnostics->items[kept++] = *diagnostic;
    }
    diagnostics->count = kept;
}

// These add up rather than override, and the most specific come first, as they may need the others.
static void resolve_link(const Planner *planner, const Levels levels, ProjectPlan *plan) {
    Array(Text) link = {0};
    for (size_t level = LEVEL_PAIR; level >= LEVEL_VARIANT; level--) {
        FOR_EACH (name, *toml_get(levels[level], "link")) ARRAY_PUSH(planner->arena, &link, name->text);
    }
    plan->link.items = link.items;
    plan->link.count = link.count;
}

static FormatStyle resolve_format(const TomlValue *table) {
    FormatStyle style = FORMAT_STYLE_DEFAULT;
    const TomlValue *width = toml_get(table, "indentation_width");
    const TomlValue *padding = toml_get(table, "max_alignment_padding");
    if (toml_exists(width)) style.indentation_width = (unsigned)width->integer;
    if (toml_exists(padding)) style.max_alignment_padding = (unsigned)padding->integer;
    return style;
}

ProjectPlan planner_resolve(Planner *planner, const Selection *selection) {
    const TomlValue *target = selection->target;
    Levels levels = {[LEVEL_PROJECT] = planner->root,
                     [LEVEL_BUILD] = toml_get(planner->root, "build"),
                     [LEVEL_VARIANT] = selection->variant,
                     [LEVEL_TARGET] = target,
                     [LEVEL_PAIR] = toml_entry(toml_get(target, "variant"), selection->variant->key)};
    const TomlValue *artifact = toml_get(target, "artifact");
    ProjectPlan plan = {.request = {.entry = selection->entry,
                                    .entry_is_directory = selection->entry_is_directory,
                                    .companions = selection->companions,
                                    .settings = {.in_project = planner->choice->in_project,
                                                 .target = target->key,
                                                 .variant = selection->variant->key}},
                        .artifact = toml_exists(artifact) ? artifact->text : target->key};
    if (planner->choice->inputs.items->is_file) plan.request.settings.named_file = planner->choice->inputs.items->path;
    resolve_profile(planner, levels, &plan);
    resolve_platform(planner, selection, &plan);
    resolve_budgets(planner, plan.request.budgets);
    planner_resolve_parameters(planner, levels, &plan.request.settings);
    if (toml_exists(target)) resolve_facts(planner, levels, &plan);
    if (planner->choice->scope != SCOPE_TEST && plan.request.kind != TARGET_TEST) {
        plan.request.settings.allocation = resolve_allocation(levels);
    }
    resolve_rules(levels, plan.rules);
    plan.format = resolve_format(toml_get(planner->root, "format"));
    resolve_link(planner, levels, &plan);
    return plan;
}
