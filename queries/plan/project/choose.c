// Which targets and variants a command means.
#include "queries/plan/project/planner.h"

typedef Array(Selection) Selections;

void planner_place(Planner *planner, TomlRange range) {
    Diagnostics *diagnostics = &planner->result->answer.diagnostics;
    diagnostics->items[diagnostics->count - 1].place = manifest_place(planner->db, range);
}

void planner_hint(Planner *planner, const TomlValue *table, Text wanted) {
    Text hint = toml_hint(planner->arena, table, wanted);
    if (hint.size) PLANNER_HELP(planner, "%s", hint.bytes);
}

static bool has_failed(const Planner *planner) {
    return planner->result->answer.diagnostics.count > 0;
}

static const TomlValue *no_table(void) {
    return toml_get(&(TomlValue){0}, "");
}

static void read_manifest(Planner *planner) {
    Db *db = planner->db;
    int cause = file_text(db, file_id(db, ORIGIN_WORKSPACE, TEXT(MANIFEST_PATH)))->error;
    if (cause) {
        PLANNER_ERROR(planner, DIAG_UNREADABLE_FILE, "cannot read `" MANIFEST_PATH "`: %s", strerror(cause));
        return;
    }
    const Manifest *manifest = manifest_current(db);
    planner->root = &manifest->root;
    FOR_EACH (error, manifest->errors) {
        PLANNER_ERROR(planner, error->code, "%s", db_spelling(db, error->message));
        planner_place(planner, error->range);
        if (error->help.hash) PLANNER_HELP(planner, "%s", db_spelling(db, error->help));
    }
}

static void add_module(Planner *planner, Selections *modules, Text directory, const TomlValue *target) {
    FOR_EACH (known, *modules) {
        if (known->target == target && text_equal(known->entry, directory)) return;
    }
    ARRAY_PUSH(planner->arena, modules,
               (Selection){.entry = directory, .entry_is_directory = true, .target = target, .variant = no_table()});
}

static bool is_default_target(const Planner *planner, const TomlValue *target) {
    const TomlValue *kind = toml_get(target, "kind");
    PlanScope scope = planner->choice->scope;
    return scope == SCOPE_RUN ? toml_is(kind, "command") : scope == SCOPE_CHECK || !toml_is(kind, "test");
}

static bool variant_is_chosen(const Planner *planner, const TomlValue *variant) {
    const PlanChoice *choice = planner->choice;
    const char *platform = manifest_platform_name(planner->arena, variant).bytes;
    if (choice->variant && strcmp(choice->variant, variant->key.bytes) != 0) return false;
    if (choice->platform && strcmp(choice->platform->name, platform) != 0) return false;
    if (choice->os && !toml_is(toml_get(variant, "os"), choice->os)) return false;
    return !choice->arch || platform_arch_matches(choice->arch, strchr(platform, '-') + 1);
}

static bool is_for_host(const Planner *planner, const TomlValue *variant) {
    return platform_named(manifest_platform_name(planner->arena, variant)) == platform_host();
}

static const TomlValue *variant_named(const Planner *planner, Text name) {
    return toml_entry(toml_get(planner->root, "variant"), name);
}

// Tests need no target. They get the settings of the only one, if that has just one variant for them to run on.
static const TomlValue *target_of_tests(const Planner *planner) {
    const PlanChoice *choice = planner->choice;
    bool is_filtered = choice->variant || choice->platform || choice->os || choice->arch;
    const TomlValue *targets = toml_get(planner->root, "target");
    if (targets->count != 1) return no_table();
    size_t suitable = 0;
    FOR_EACH (name, *toml_get(targets->items, "variants")) {
        const TomlValue *variant = variant_named(planner, name->text);
        suitable += is_filtered ? variant_is_chosen(planner, variant) : is_for_host(planner, variant);
    }
    return suitable == 1 ? targets->items : no_table();
}

static void add_whole_project(Planner *planner, Selections *modules) {
    if (planner->choice->scope == SCOPE_TEST) {
        add_module(planner, modules, TEXT(""), target_of_tests(planner));
        return;
    }
    const TomlValue *targets = toml_get(planner->root, "target");
    bool has_default = false;
    FOR_EACH (target, *targets) has_default |= is_default_target(planner, target);
    FOR_EACH (target, *targets) {
        if (has_default && !is_default_target(planner, target)) continue;
        add_module(planner, modules, manifest_source(planner->arena, target), target);
    }
    if (!targets->count) add_module(planner, modules, TEXT(""), no_table());
}

// A path stands for its module, and that for the targets that start there.
static void add_path(Planner *planner, Selections *modules, const PlanInput *input) {
    Text directory = input->path;
    if (input->is_file) {
        const char *slash = strrchr(directory.bytes, '/');
        directory = text_copy(planner->arena, (Text){directory.bytes, slash ? (size_t)(slash - directory.bytes) : 0});
    }
    bool is_root = !input->is_file && !directory.size;
    bool is_entry = false;
    FOR_EACH (target, *toml_get(planner->root, "target")) {
        if (is_root && planner->choice->scope == SCOPE_TEST) break;
        if (!text_equal(manifest_source(planner->arena, target), directory)) continue;
        add_module(planner, modules, directory, target);
        is_entry = true;
    }
    if (!is_entry && is_root) add_whole_project(planner, modules);
    if (!is_entry && !is_root) add_module(planner, modules, directory, no_table());
}

static void add_input(Planner *planner, Selections *modules, const PlanInput *input) {
    const TomlValue *targets = toml_get(planner->root, "target");
    const TomlValue *target = toml_entry(targets, input->name);
    if (toml_exists(target)) {
        add_module(planner, modules, manifest_source(planner->arena, target), target);
    } else if (input->has_path) {
        add_path(planner, modules, input);
    } else if (input->name.size) {
        PLANNER_ERROR(planner, DIAG_UNUSABLE_TARGET, "`%s` is no target, file or directory", input->name.bytes);
        planner_hint(planner, targets, input->name);
    } else {
        add_whole_project(planner, modules);
    }
}

// Outside a project, the files that are named make one module.
static void add_lone_inputs(Planner *planner, Selections *modules) {
    Selection files = {.target = no_table(), .variant = no_table()};
    TextBuffer companions = {.arena = planner->arena};
    FOR_EACH (input, planner->choice->inputs) {
        if (!input->is_file) {
            add_module(planner, modules, input->path, no_table());
        } else if (!files.entry.size) {
            files.entry = input->path;
        } else {
            text_appendf(&companions, "/%s/", input->path.bytes);
        }
    }
    files.companions = text_finish(&companions);
    if (files.entry.size) ARRAY_PUSH(planner->arena, modules, files);
}

static void help_with_variants(Planner *planner, const Selections *selections) {
    TextBuffer all = {.arena = planner->arena};
    FOR_EACH (selection, *selections) {
        text_appendf(&all, "%s`%s` (%s)", all.size ? ", " : "", selection->variant->key.bytes,
                     manifest_platform_name(planner->arena, selection->variant).bytes);
        if (toml_exists(selection->target)) text_appendf(&all, " of `%s`", selection->target->key.bytes);
    }
    if (all.size) PLANNER_HELP(planner, "the variants are %s", text_finish(&all).bytes);
}

// A module that is no target's is compiled for a variant only if one is asked for.
static void offer_variants(Planner *planner, Selection module, Selections *offered) {
    const PlanChoice *choice = planner->choice;
    FOR_EACH (name, *toml_get(module.target, "variants")) {
        module.variant = variant_named(planner, name->text);
        ARRAY_PUSH(planner->arena, offered, module);
    }
    if (toml_exists(module.target)) return;
    if (!choice->variant && !choice->os && !choice->arch) {
        ARRAY_PUSH(planner->arena, offered, module);
        return;
    }
    FOR_EACH (variant, *toml_get(planner->root, "variant")) {
        module.variant = variant;
        ARRAY_PUSH(planner->arena, offered, module);
    }
}

static Selections choose_variants(Planner *planner, const Selections *modules) {
    Selections offered = {0};
    FOR_EACH (module, *modules) offer_variants(planner, *module, &offered);
    Selections chosen = {0};
    FOR_EACH (selection, offered) {
        if (toml_exists(selection->variant) && !variant_is_chosen(planner, selection->variant)) continue;
        ARRAY_PUSH(planner->arena, &chosen, *selection);
    }
    if (chosen.count) return chosen;
    const char *name = planner->choice->variant;
    if (name && !toml_exists(variant_named(planner, text_of(name)))) {
        PLANNER_ERROR(planner, DIAG_UNUSABLE_TARGET, "there is no variant `%s`", name);
    } else {
        PLANNER_ERROR(planner, DIAG_UNUSABLE_TARGET, "no variant matches `--variant`, `--target`, `--os` and `--arch`");
    }
    help_with_variants(planner, &offered);
    if (!planner->choice->in_project) PLANNER_HELP(planner, "only a project has variants; `--target` sets a platform");
    return chosen;
}

static void narrow_to_one(Planner *planner, Selections *chosen) {
    if (chosen->count < 2) return;
    Selections hosted = {0};
    TextBuffer targets = {.arena = planner->arena};
    FOR_EACH (selection, *chosen) {
        if (is_for_host(planner, selection->variant)) ARRAY_PUSH(planner->arena, &hosted, *selection);
        if (selection == chosen->items || selection->target == selection[-1].target) continue;
        text_appendf(&targets, ", `%s`", selection->target->key.bytes);
    }
    if (targets.size) {
        PLANNER_ERROR(planner, DIAG_UNUSABLE_TARGET, "this command needs one target, and there are several");
        PLANNER_HELP(planner, "name one of `%s`%s", chosen->items->target->key.bytes, text_finish(&targets).bytes);
    } else if (hosted.count == 1) {
        *chosen = hosted;
    } else {
        PLANNER_ERROR(planner, DIAG_UNUSABLE_TARGET, "this command needs one variant; choose it with `--variant`");
        help_with_variants(planner, chosen);
    }
}

static void make_plans(void *argument) {
    Planner *planner = argument;
    const PlanChoice *choice = planner->choice;
    Selections modules = {0};
    if (choice->in_project) {
        read_manifest(planner);
        if (has_failed(planner)) return;
        FOR_EACH (input, choice->inputs) add_input(planner, &modules, input);
    } else {
        add_lone_inputs(planner, &modules);
    }
    if (has_failed(planner)) return;
    Selections chosen = choose_variants(planner, &modules);
    if (choice->scope != SCOPE_CHECK && choice->scope != SCOPE_BUILD) narrow_to_one(planner, &chosen);
    FOR_EACH (selection, chosen) {
        if (!has_failed(planner))
            ARRAY_PUSH(planner->arena, &planner->result->plans, planner_resolve(planner, selection));
    }
}

ProjectPlans project_plans(Db *db, const PlanChoice *choice, Arena *arena) {
    ProjectPlans result = {0};
    Planner planner = {db, arena, choice, no_table(), &result};
    if (choice->in_project) {
        // Inputs that a cancelled request left unread get nothing here, and are read again when their plan is entered.
        db->request = &(CompilerRequest){.cancelled = choice->cancelled};
        compiler_run(db, 0, make_plans, &planner, arena, &result.answer);
        db->request = NULL;
    } else {
        make_plans(&planner);
    }
    if (has_failed(&planner) || result.answer.cancelled) result.plans.count = 0;
    return result;
}
