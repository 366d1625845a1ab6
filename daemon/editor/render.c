#include "daemon/editor/render.h"

#include "daemon/editor/spaces.h"

const KindNames *render_kind(IdeKind kind) {
    static const KindNames NAMES[IDE_KIND_COUNT] = {
        // clang-format off
        [IDE_MODULE]    = {2,  9,  "namespace"},
        [IDE_STRUCT]    = {23, 22, "struct"},
        [IDE_ENUM]      = {10, 13, "enum"},
        [IDE_INTERFACE] = {11, 8,  "interface"},
        [IDE_TYPE]      = {5,  7,  "type"},
        [IDE_GENERIC]   = {26, 25, "typeParameter"},
        [IDE_FUNCTION]  = {12, 3,  "function"},
        [IDE_METHOD]    = {6,  2,  "method"},
        [IDE_PROPERTY]  = {7,  10, "property"},
        [IDE_FIELD]     = {8,  5,  "property"},
        [IDE_MEMBER]    = {22, 20, "enumMember"},
        [IDE_CONSTANT]  = {14, 21, "variable"},
        [IDE_STATIC]    = {13, 6,  "variable"},
        [IDE_PARAMETER] = {13, 6,  "parameter"},
        [IDE_LOCAL]     = {13, 6,  "variable"},
        [IDE_KEYWORD]   = {20, 14, "keyword"},
        // clang-format on
    };
    return &NAMES[kind];
}

json_t *render_range(const Context *context, const Place *place) {
    return position_range(place, context->editor->encoding);
}

json_t *render_location(const Context *context, const Place *place) {
    return json_pack("{s:s, s:o}", "uri", space_uri(context->space, place), "range", render_range(context, place));
}

json_t *render_locations(const Context *context, const PlaceList *places) {
    json_t *locations = json_array();
    FOR_EACH (place, *places) json_array_append_new(locations, render_location(context, place));
    return locations;
}

json_t *render_edit(const Context *context, const IdeEdit *edit) {
    return json_pack("{s:o, s:o}", "range", render_range(context, &edit->place), "newText", json_from_text(edit->text));
}

json_t *render_array_in(json_t *object, const char *key) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

json_t *render_edits(const Context *context, const IdeEdit *edits, size_t count) {
    json_t *changes = json_object();
    for (const IdeEdit *edit = edits; edit < edits + count; edit++)
        json_array_append_new(render_array_in(changes, space_uri(context->space, &edit->place)),
                              render_edit(context, edit));
    return json_pack("{s:o}", "changes", changes);
}

json_t *render_symbol(const Context *context, const IdeSymbol *symbol) {
    return json_pack("{s:o, s:i, s:o, s:o, s:o}", "name", json_from_text(symbol->name.size ? symbol->name : TEXT("_")),
                     "kind", render_kind(symbol->kind)->symbol, "detail", json_from_text(symbol->detail), "range",
                     render_range(context, &symbol->whole), "selectionRange", render_range(context, &symbol->place));
}

json_t *render_diagnostic(const Context *context, const Diagnostic *diagnostic) {
    static const char *const PREFIXES[] = {
        [REMARK_LABEL] = "", [REMARK_RELATED] = "", [REMARK_NOTE] = "note: ", [REMARK_HELP] = "help: "};
    const DiagnosticKind *kind = diagnostic_kind(diagnostic->code);
    TextBuffer message = {.arena = &context->editor->arena};
    text_append(&message, diagnostic->message);
    json_t *related = json_array();
    FOR_EACH (remark, diagnostic->remarks) {
        if (remark->place.path.size) {
            json_array_append_new(related, json_pack("{s:o, s:o}", "location", render_location(context, &remark->place),
                                                     "message", json_from_text(remark->text)));
        } else {
            text_appendf(&message, "\n%s%.*s", PREFIXES[remark->kind], TEXT_ARG(remark->text));
        }
    }
    return json_pack("{s:o, s:i, s:s, s:s, s:o, s:o, s:{s:s}}", "range", render_range(context, &diagnostic->place),
                     "severity", (int)diagnostic_severity(diagnostic) + 1, "code", kind->id ? kind->id : kind->name,
                     "source", "sec", "message", json_from_text(text_finish(&message)), "relatedInformation", related,
                     "data", "name", kind->name);
}
