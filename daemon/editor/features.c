#include "daemon/editor/features.h"

#include "daemon/editor/replies.h"
#include "daemon/editor/uri.h"
#include "daemon/job/path.h"
#include "queries/syntax/format/format.h"

enum { SYNC_INCREMENTAL = 2 };

typedef struct {
    const char *method;
    IdeAsk ask;
    Reply *reply;
} Feature;

static const Feature FEATURES[] = {
#define FEATURE(method, ask, reply) {method, ask, reply},
#include "daemon/editor/features.def"
#undef FEATURE
};

json_t *features_capabilities(void) {
    static const char *const PLAIN[] = {
        "hoverProvider",           "definitionProvider", "declarationProvider",       "typeDefinitionProvider",
        "implementationProvider",  "referencesProvider", "documentHighlightProvider", "documentSymbolProvider",
        "workspaceSymbolProvider", "inlayHintProvider",  "callHierarchyProvider",     "documentFormattingProvider"};
    json_t *all = json_object();
    for (size_t index = 0; index < COUNT_OF(PLAIN); index++) json_object_set_new(all, PLAIN[index], json_true());
    json_object_set_new(all, "textDocumentSync",
                        json_pack("{s:b, s:i}", "openClose", true, "change", SYNC_INCREMENTAL));
    json_object_set_new(all, "completionProvider", json_pack("{s:[ssss]}", "triggerCharacters", ".", "\"", "/", "@"));
    json_object_set_new(all, "signatureHelpProvider", json_pack("{s:[ss]}", "triggerCharacters", "(", ","));
    json_object_set_new(all, "renameProvider", json_pack("{s:b}", "prepareProvider", true));
    json_object_set_new(all, "codeActionProvider", json_pack("{s:[s]}", "codeActionKinds", "quickfix"));
    json_object_set_new(all, "semanticTokensProvider",
                        json_pack("{s:b, s:o}", "full", true, "legend", reply_token_legend()));
    return all;
}

static const json_t *first_of(const json_t *parameters, const char *one, const char *other) {
    return json_at(parameters, one) ? json_at(parameters, one) : json_at(parameters, other);
}

static IdeQuestion question_of(const Context *context, IdeAsk ask, const json_t *parameters) {
    Text text = document_text(context->document);
    Encoding encoding = context->editor->encoding;
    const json_t *start = first_of(parameters, "position", "range.start");
    const json_t *name = json_at(parameters, "newName");
    return (IdeQuestion){
        .ask = ask,
        .offset = position_offset(text, start ? start : json_at(parameters, "item.selectionRange.start"), encoding),
        .end = position_offset(text, json_at(parameters, "range.end"), encoding),
        .text = name ? json_text(name) : (Text){0},
        .with_declarations = json_is_true(json_at(parameters, "context.includeDeclaration")),
    };
}

static json_t *answer_feature(const Context *context, const Feature *feature, const json_t *parameters) {
    Editor *editor = context->editor;
    IdeQuestion question = question_of(context, feature->ask, parameters);
    IdeAnswer answer = context_ask(context, question);
    if (answer.cancelled) return editor_fail(editor, LSP_CANCELLED, "the request was cancelled");
    if (answer.refusal.size)
        return editor_fail(editor, answer.broken ? LSP_INTERNAL_ERROR : LSP_REQUEST_FAILED, answer.refusal.bytes);
    return feature->reply(context, &question, &answer);
}

// Only from the first line that differs, which also keeps a byte order mark out of the edit.
static IdeEdit difference(Place old, Text text) {
    size_t line = 0;
    for (; line + 1 < old.line_starts.count; line++) {
        uint32_t start = old.line_starts.items[line];
        uint32_t end = old.line_starts.items[line + 1];
        if (end > text.size || memcmp(old.source.bytes + start, text.bytes + start, end - start) != 0) break;
    }
    old.start = old.line_starts.items[line];
    old.end = (uint32_t)old.source.size;
    return (IdeEdit){old, {text.bytes + old.start, text.size - old.start}};
}

// Text that does not parse is left alone; its diagnostics say why.
static json_t *answer_formatting(const Context *context) {
    Text old = document_text(context->document);
    Formatted formatted = format_source(&context->editor->arena, context->file.path, old, context->plan->format);
    if (formatted.diagnostics.count) return NULL;
    if (text_equal(formatted.text, old)) return json_array();
    IdeEdit edit = difference(formatted.original, formatted.text);
    return json_pack("[o]", render_edit(context, &edit));
}

static void add_symbols(Editor *editor, const Document *document, Text query, json_t *found) {
    Context context = context_of(editor, document);
    IdeAnswer answer = context_ask(&context, (IdeQuestion){ASK_SYMBOLS, .text = query});
    FOR_EACH (symbol, answer.symbols) {
        json_t *location = render_location(&context, &symbol->place);
        Text key = text_format(&editor->arena, "%u %s", symbol->place.start, json_text(json_at(location, "uri")).bytes);
        json_object_set_new(found, key.bytes,
                            json_pack("{s:o, s:i, s:o, s:o}", "name", json_from_text(symbol->name), "kind",
                                      render_kind(symbol->kind)->symbol, "containerName",
                                      json_from_text(symbol->container), "location", location));
    }
}

// With no document open, the workspace is that of a `main.sec` at the editor's root, whether or not there is one.
static json_t *answer_workspace_symbols(Editor *editor, const json_t *parameters) {
    Text query = json_text(json_at(parameters, "query"));
    json_t *found = json_object();
    const Document *document;
    LIST_FOREACH (document, &editor->documents, link) add_symbols(editor, document, query, found);
    const char *root = uri_to_path(&editor->arena, json_text(json_at(editor->initialization, "rootUri")).bytes);
    if (root && LIST_EMPTY(&editor->documents)) {
        const char *uri = uri_from_path(&editor->arena, path_join(&editor->arena, root, "main.sec"));
        add_symbols(editor, &(Document){.uri = (char *)uri, .path = (char *)documents_path(editor, uri)}, query, found);
    }
    json_t *symbols = json_array();
    const char *key;
    json_t *symbol;
    json_object_foreach(found, key, symbol) json_array_append(symbols, symbol);
    json_decref(found);
    return symbols;
}

static const Feature *feature_named(const char *method) {
    for (size_t index = 0; index < COUNT_OF(FEATURES); index++) {
        if (strcmp(method, FEATURES[index].method) == 0) return &FEATURES[index];
    }
    return NULL;
}

json_t *features_answer_in(const Context *context, const char *method, const json_t *parameters) {
    const Feature *feature = feature_named(method);
    return feature ? answer_feature(context, feature, parameters) : answer_formatting(context);
}

json_t *features_answer(Editor *editor, const char *method, const json_t *parameters) {
    if (strcmp(method, "workspace/symbol") == 0) return answer_workspace_symbols(editor, parameters);
    if (!feature_named(method) && strcmp(method, "textDocument/formatting") != 0)
        return editor_fail(editor, LSP_METHOD_NOT_FOUND,
                           text_format(&editor->arena, "there is no method `%s`", method).bytes);
    const Document *document =
        documents_find(editor, json_text(first_of(parameters, "textDocument.uri", "item.uri")).bytes);
    if (!document)
        return editor_fail(editor, LSP_INVALID_PARAMS, "the request names no document that is open or on disk");
    Context context = context_of(editor, document);
    return features_answer_in(&context, method, parameters);
}
