#include "daemon/editor/context.h"

#include "daemon/editor/spaces.h"
#include "daemon/editor/uri.h"
#include "daemon/job/input.h"
#include "daemon/job/path.h"

#include <stdlib.h>
#include <unistd.h>

enum { PATIENT_STEPS = 4000000, HASTY_STEPS = 500000 };

static IdeAnswer ask(const Context *context, const CompilerRequest *request, IdeQuestion question) {
    Space *space = context->space;
    if (space->is_broken) return (IdeAnswer){.broken = true, .refusal = TEXT("internal error")};
    if (question.ask != ASK_PROGRAMS) question.file = context->file;
    IdeAnswer answer = ide_answer(space->db, request, &question, &context->editor->arena);
    space->is_broken = answer.broken;
    return answer;
}

static void watch_evaluation(void *editor, const char *value, uint64_t steps) {
    if (value && steps > PATIENT_STEPS) ((Editor *)editor)->is_impatient = true;
}

// A value may be stored while its cost, which takes a second evaluation, is not.
IdeAnswer context_ask(const Context *context, IdeQuestion question) {
    Editor *editor = context->editor;
    CompilerRequest request = context->plan->request;
    request.cancelled = &editor->is_impatient;
    request.progress = watch_evaluation;
    request.context = editor;
    editor->is_impatient = false;
    IdeAnswer answer = ask(context, &request, question);
    if (answer.cancelled && question.ask == ASK_HOVER) {
        editor->is_impatient = false;
        question.omits_cost = true;
        answer = ask(context, &request, question);
        question.omits_cost = false;
    }
    if (!answer.cancelled) return answer;
    editor->is_impatient = false;
    editor->shows_stale_values = true;
    request.is_hasty = true;
    request.budgets[BUDGET_STEPS] = HASTY_STEPS;
    return ask(context, &request, question);
}

IdeAnswer context_ask_in_background(const Context *context, IdeQuestion question) {
    CompilerRequest request = context->plan->request;
    request.cancelled = &context->editor->is_interrupted;
    return ask(context, &request, question);
}

static const char *setting(const Editor *editor, const char *name) {
    const char *value = json_text(json_at(editor->settings, name)).bytes;
    return *value ? value : NULL;
}

static PlanChoice choice_of_settings(Context *context, bool in_project) {
    Editor *editor = context->editor;
    const char *target = setting(editor, "target");
    const char *safety = setting(editor, "safety");
    json_int_t steps = json_integer_value(json_at(editor->settings, "cteSteps"));
    PlanChoice choice = {
        .in_project = in_project,
        .platform = target ? platform_named(text_of(target)) : NULL,
        .variant = in_project ? setting(editor, "variant") : NULL,
        .profile = setting(editor, "profile"),
        .unchecked = {safety, safety && strcmp(safety, "unchecked") == 0},
        .budgets[BUDGET_STEPS] = {steps > 0, (uint64_t)steps},
    };
    if (target && !choice.platform)
        diagnostics_add_unplaced(&editor->arena, &context->problems, DIAG_UNUSABLE_TARGET,
                                 "the setting `target` names no platform: `%s`", target);
    if (safety && !choice.unchecked.value && strcmp(safety, "checked") != 0)
        diagnostics_add_unplaced(&editor->arena, &context->problems, DIAG_USAGE,
                                 "the setting `safety` is `checked` or `unchecked`, not `%s`", safety);
    const json_t *given = json_at(editor->settings, "parameters");
    Argument *parameters = ARENA_NEW(&editor->arena, Argument, json_array_size(given));
    for (size_t index = 0; index < json_array_size(given); index++)
        parameters[index] = json_text(json_array_get(given, index)).bytes;
    choice.parameters.items = parameters;
    choice.parameters.count = json_array_size(given);
    return choice;
}

static bool is_test(const Context *context) {
    return text_ends_with(context->file.path, TEXT("_test.sec"));
}

static ProjectPlans make_plans(const Context *context, PlanChoice choice, PlanInput input) {
    choice.inputs.items = &input;
    choice.inputs.count = 1;
    choice.scope = is_test(context) ? SCOPE_TEST : SCOPE_CHECK;
    ProjectPlans plans = project_plans(context->space->db, &choice, &context->editor->arena);
    size_t kept = 0;
    FOR_EACH (plan, plans.plans) {
        if (is_test(context)) plan->request.goal = GOAL_LIST_TESTS;
        if (context->file.in_library) plan->request.entry_in_library = true;
        if (plan->request.platform) plans.plans.items[kept++] = *plan;
    }
    plans.plans.count = kept;
    context->space->is_broken |= plans.answer.broken;
    return plans;
}

static PlanInput directory_of_file(const Context *context) {
    const char *slash = strrchr(context->file.path.bytes, '/');
    Text path = {context->file.path.bytes, slash ? (size_t)(slash - context->file.path.bytes) : 0};
    return (PlanInput){.has_path = true, .path = text_copy(&context->editor->arena, path)};
}

// It needs neither a manifest nor a setting, so it cannot fail.
static void take_plain_plan(Context *context) {
    context->plan = make_plans(context, (PlanChoice){0}, directory_of_file(context)).plans.items;
    context->is_member = true;
}

// Of a target's variants, the first for this machine stands for it; else the first.
static void add_program(Context *context, const ProjectPlan *plan) {
    for (size_t index = 0; index < context->programs.count; index++) {
        const CompilerRequest *known = &context->programs.items[index]->request;
        if (!text_equal(known->settings.target, plan->request.settings.target)) continue;
        if (known->platform != platform_host() && plan->request.platform == platform_host())
            context->programs.items[index] = plan;
        return;
    }
    ARRAY_PUSH(&context->editor->arena, &context->programs, plan);
}

// The first whose program holds the document, and of those one for this machine; else the first. False if there is
// none.
static bool take_plan(Context *context, ProjectPlans plans) {
    FOR_EACH (problem, plans.answer.diagnostics) ARRAY_PUSH(&context->editor->arena, &context->problems, *problem);
    const ProjectPlan *best = NULL;
    int best_score = -1;
    FOR_EACH (plan, plans.plans) {
        context->plan = plan;
        bool is_member = context_ask(context, (IdeQuestion){.ask = ASK_MEMBERSHIP}).is_member;
        if (is_member) add_program(context, plan);
        int score = (2 * is_member) + (plan->request.platform == platform_host());
        if (score <= best_score) continue;
        best = plan;
        best_score = score;
    }
    context->plan = best;
    context->is_member = best_score > 1;
    return best;
}

static void enter(Context *context, const char *root) {
    Editor *editor = context->editor;
    const Document *document = context->document;
    context->space = spaces_open(editor, root);
    context->file.path = text_of(spaces_relative(root, document->path));
    const char *spelled = uri_to_path(&editor->arena, document->uri);
    if (!spelled || !text_ends_with(text_of(spelled), text_format(&editor->arena, "/%s", context->file.path.bytes)))
        return;
    free(context->space->spelled_root);
    context->space->spelled_root = strndup(spelled, strlen(spelled) - context->file.path.size - 1);
}

// The size of the path of the outermost folder that the editor has open around the directory; SIZE_MAX if none is.
static size_t reach_of_folders(const Editor *editor, const char *directory) {
    size_t least = SIZE_MAX;
    FOR_EACH (folder, editor->folders) {
        if (spaces_relative(*folder, directory) && strlen(*folder) < least) least = strlen(*folder);
    }
    return least;
}

// The nearest directory with a `main.sec`, within the folders that the editor has open; else the given one.
static const char *program_root(Editor *editor, const char *directory) {
    Arena *arena = &editor->arena;
    size_t reach = reach_of_folders(editor, directory);
    for (const char *above = directory; strlen(above) >= reach; above = path_parent(arena, above)) {
        const char *entry = path_join(arena, above, "main.sec");
        if (documents_at(editor, entry) || access(entry, F_OK) == 0) return above;
        if (strcmp(above, "/") == 0) break;
    }
    return directory;
}

static size_t count_programs(Context *context, Text directory) {
    take_plain_plan(context);
    return context_ask(context, (IdeQuestion){ASK_PROGRAMS, .file.path = directory}).count;
}

// Outside a project, a directory is one module, unless it holds several programs: then each file stands alone.
static PlanInput enter_lone_workspace(Context *context, const char *directory) {
    const char *root = document_is_file(context->document) ? program_root(context->editor, directory) : directory;
    enter(context, root);
    if (root != directory && count_programs(context, directory_of_file(context).path)) enter(context, root = directory);
    bool is_source = text_ends_with(context->file.path, TEXT(".sec"));
    if (count_programs(context, TEXT("")) <= 1 && is_source) return (PlanInput){.has_path = true, .path = TEXT("")};
    return (PlanInput){
        .has_path = true, .is_file = true, .path = root == directory ? context->file.path : TEXT("main.sec")};
}

Context context_of(Editor *editor, const Document *document) {
    Context context = {.editor = editor, .document = document};
    const char *directory = path_parent(&editor->arena, document->path);
    const char *project = document_is_file(document) ? input_nearest_project(&editor->arena, directory) : NULL;
    if (spaces_relative(editor->library, document->path)) {
        enter(&context, editor->library);
        context.file.in_library = true;
    } else if (project) {
        enter(&context, project);
        PlanChoice choice = choice_of_settings(&context, true);
        PlanInput own = directory_of_file(&context);
        bool has_plan = take_plan(&context, make_plans(&context, choice, is_test(&context) ? own : (PlanInput){0}));
        if (has_plan) return context;
    } else {
        PlanInput input = enter_lone_workspace(&context, directory);
        if (take_plan(&context, make_plans(&context, choice_of_settings(&context, false), input))) return context;
    }
    take_plain_plan(&context);
    return context;
}

ProjectPlans context_variants(const Context *context) {
    Context scratch = *context;
    scratch.problems = (Diagnostics){0};
    PlanChoice choice = choice_of_settings(&scratch, true);
    choice.variant = NULL;
    choice.platform = NULL;
    Text target = context->plan->request.settings.target;
    return target.size ? make_plans(context, choice, (PlanInput){.name = target}) : (ProjectPlans){0};
}
