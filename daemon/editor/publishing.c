#include "daemon/editor/publishing.h"

#include "daemon/editor/render.h"
#include "daemon/editor/spaces.h"

#include <stdlib.h>

enum { SEVERITY_HINT = 4, TAG_UNNECESSARY = 1, MOST_IN_FILE = 1000 };

typedef struct {
    Editor *editor;
    json_t *by_uri;
    json_t *seen; // several documents can lead to one diagnostic
    Array(Context) diagnosed;
} Round;

static void add(Round *round, const char *uri, json_t *diagnostic) {
    char *text = json_dumps(diagnostic, JSON_COMPACT);
    const char *key = text_format(&round->editor->arena, "%s %s", uri, text).bytes;
    free(text);
    if (!json_object_get(round->seen, key)) json_array_append(render_array_in(round->by_uri, uri), diagnostic);
    json_object_set_new(round->seen, key, json_true());
    json_decref(diagnostic);
}

// One that has no place is shown at the top of the document.
static void add_diagnostics(Round *round, const Context *context, const Diagnostics *diagnostics) {
    FOR_EACH (diagnostic, *diagnostics) {
        const char *uri =
            diagnostic->place.path.size ? space_uri(context->space, &diagnostic->place) : context->document->uri;
        if (json_array_size(json_object_get(round->by_uri, uri)) < MOST_IN_FILE)
            add(round, uri, render_diagnostic(context, diagnostic));
    }
}

static bool is_same_program(const Context *left, const Context *right) {
    const CompilerRequest *one = &left->plan->request;
    const CompilerRequest *other = &right->plan->request;
    return left->space == right->space && left->is_member && right->is_member && one->goal == other->goal &&
           text_equal(one->entry, other->entry) && text_equal(one->settings.target, other->settings.target) &&
           text_equal(one->settings.variant, other->settings.variant);
}

static bool diagnose_program(Round *round, const Context *context) {
    FOR_EACH (earlier, round->diagnosed) {
        if (is_same_program(earlier, context)) return true;
    }
    Arena *arena = &round->editor->arena;
    ARRAY_PUSH(arena, &round->diagnosed, *context);
    IdeAnswer answer = context_ask_in_background(context, (IdeQuestion){.ask = ASK_DIAGNOSTICS});
    if (answer.refusal.size) {
        diagnostics_add_unplaced(arena, &answer.diagnostics, answer.broken ? DIAG_INVARIANT_FAILURE : DIAG_NO_LIBRARY,
                                 "%.*s", TEXT_ARG(answer.refusal));
    }
    project_apply_rules(context->plan, &answer.diagnostics);
    add_diagnostics(round, context, &answer.diagnostics);
    return !answer.cancelled;
}

static bool diagnose(Round *round, const Document *document) {
    Context context = context_of(round->editor, document);
    add_diagnostics(round, &context, &context.problems);
    if (!diagnose_program(round, &context)) return false;
    for (size_t index = 0; index < context.programs.count; index++) {
        Context other = context;
        other.plan = context.programs.items[index];
        if (!diagnose_program(round, &other)) return false;
    }
    IdeAnswer excluded = context_ask_in_background(&context, (IdeQuestion){.ask = ASK_EXCLUDED});
    FOR_EACH (place, excluded.places) {
        add(round, document->uri,
            json_pack("{s:o, s:i, s:[i], s:s, s:s+}", "range", render_range(&context, place), "severity", SEVERITY_HINT,
                      "tags", TAG_UNNECESSARY, "source", "sec", "message", "not compiled under this plan, for ",
                      context.plan->platform_name.bytes));
    }
    return !excluded.cancelled;
}

static void publish(Editor *editor, const char *uri, json_t *diagnostics) {
    json_t *parameters = json_pack("{s:s, s:o}", "uri", uri, "diagnostics", diagnostics);
    const Document *document = documents_find_open(editor, uri);
    if (document) json_object_set_new(parameters, "version", json_integer(document->version));
    editor_send(editor, json_pack("{s:s, s:o}", "method", "textDocument/publishDiagnostics", "params", parameters));
}

// An edited document hears even that nothing has changed, so that its editor knows the version has been checked.
static void publish_changes(Editor *editor, json_t *current) {
    Document *document;
    LIST_FOREACH (document, &editor->documents, link) {
        render_array_in(current, document->uri);
        if (!document->is_diagnosed) json_object_set_new(editor->published, document->uri, json_null());
        document->is_diagnosed = true;
    }
    const char *uri;
    json_t *diagnostics;
    json_object_foreach(editor->published, uri, diagnostics) {
        if (!json_object_get(current, uri)) publish(editor, uri, json_array());
    }
    json_object_foreach(current, uri, diagnostics) {
        const json_t *former = json_object_get(editor->published, uri);
        if (!json_equal(former, diagnostics)) publish(editor, uri, json_incref(diagnostics));
        editor->is_remembered &= former != NULL;
    }
    json_decref(editor->published);
    editor->published = json_incref(current);
}

// Asks the editor to fetch again what it shows of values and names.
static void refresh(Editor *editor, const char *capability, const char *method) {
    if (json_is_true(json_at(editor->initialization, capability)))
        editor_send(editor, json_pack("{s:I, s:s}", "id", ++editor->last_request, "method", method));
}

bool publishing_run(Editor *editor) {
    Round round = {.editor = editor, .by_uri = json_object(), .seen = json_object()};
    bool is_whole = true;
    const Document *document;
    LIST_FOREACH (document, &editor->documents, link) is_whole = is_whole && diagnose(&round, document);
    if (is_whole) {
        publish_changes(editor, round.by_uri);
        spaces_drop_unwanted(editor);
    }
    if (is_whole && editor->shows_stale_values) {
        editor->shows_stale_values = false;
        refresh(editor, "capabilities.workspace.inlayHint.refreshSupport", "workspace/inlayHint/refresh");
        refresh(editor, "capabilities.workspace.semanticTokens.refreshSupport", "workspace/semanticTokens/refresh");
    }
    json_decref(round.by_uri);
    json_decref(round.seen);
    return is_whole;
}
