#include "daemon/editor/replies.h"

#include "core/diagnostics/place.h"
#include "daemon/editor/spaces.h"

// Each function has the one signature, and few need all of it.
#define UNUSED __attribute__((unused))

json_t *reply_locations(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    return render_locations(context, &answer->places);
}

json_t *reply_highlights(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    json_t *highlights = json_array();
    FOR_EACH (place, answer->places)
        json_array_append_new(highlights, json_pack("{s:o}", "range", render_range(context, place)));
    return highlights;
}

json_t *reply_name(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    return render_range(context, answer->places.items);
}

json_t *reply_edits(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    return render_edits(context, answer->edits.items, answer->edits.count);
}

// What is nearest in scope was offered first, and is listed first.
json_t *reply_completions(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    json_t *items = json_array();
    FOR_EACH (symbol, answer->symbols) {
        json_t *item = json_pack("{s:o, s:i, s:s}", "label", json_from_text(symbol->name), "kind",
                                 render_kind(symbol->kind)->completion, "sortText",
                                 text_format(&context->editor->arena, "%05zu", json_array_size(items)).bytes);
        if (symbol->detail.size) json_object_set_new(item, "detail", json_from_text(symbol->detail));
        if (symbol->documentation.size)
            json_object_set_new(item, "documentation", json_from_text(symbol->documentation));
        if (answer->edits.count)
            json_object_set_new(item, "additionalTextEdits",
                                json_pack("[o]", render_edit(context, answer->edits.items)));
        json_array_append_new(items, item);
    }
    return json_pack("{s:b, s:o}", "isIncomplete", false, "items", items);
}

json_t *reply_signatures(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    if (!answer->signatures.count) return NULL;
    json_t *signatures = json_array();
    FOR_EACH (signature, answer->signatures) {
        json_t *parameters = json_array();
        FOR_EACH (parameter, signature->parameters) {
            Encoding encoding = context->editor->encoding;
            Text before = {signature->label.bytes, (size_t)(parameter->bytes - signature->label.bytes)};
            json_int_t start = position_width(before, encoding);
            json_array_append_new(
                parameters, json_pack("{s:[I, I]}", "label", start, start + position_width(*parameter, encoding)));
        }
        json_array_append_new(signatures,
                              json_pack("{s:o, s:o, s:o, s:I}", "label", json_from_text(signature->label),
                                        "documentation", json_from_text(signature->documentation), "parameters",
                                        parameters, "activeParameter", (json_int_t)signature->active_parameter));
    }
    return json_pack("{s:o, s:I, s:I}", "signatures", signatures, "activeSignature", (json_int_t)answer->count,
                     "activeParameter", (json_int_t)answer->signatures.items[answer->count].active_parameter);
}

json_t *reply_outline(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    json_t *top = json_array();
    FOR_EACH (symbol, answer->symbols) {
        json_t *siblings = top;
        for (size_t depth = 0; depth < symbol->depth && json_array_size(siblings); depth++)
            siblings = render_array_in(json_array_get(siblings, json_array_size(siblings) - 1), "children");
        json_array_append_new(siblings, render_symbol(context, symbol));
    }
    return top;
}

enum { MODIFIER_DECLARATION = 1, MODIFIER_READONLY = 2, MODIFIER_STATIC = 4, MODIFIER_LIBRARY = 8 };

json_t *reply_token_legend(void) {
    json_t *types = json_array();
    for (IdeKind kind = 0; kind < IDE_KIND_COUNT; kind++)
        json_array_append_new(types, json_string(render_kind(kind)->token));
    return json_pack("{s:o, s:[ssss]}", "tokenTypes", types, "tokenModifiers", "declaration", "readonly", "static",
                     "defaultLibrary");
}

json_t *reply_tokens(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    Encoding encoding = context->editor->encoding;
    json_t *data = json_array();
    uint32_t line = 1;
    uint32_t offset = 0;
    FOR_EACH (symbol, answer->symbols) {
        const Place *place = &symbol->place;
        uint32_t own_line = place_line_at(place, place->start);
        if (own_line != line || !offset) offset = place->line_starts.items[own_line - 1];
        bool is_static = symbol->kind == IDE_CONSTANT || symbol->kind == IDE_STATIC;
        size_t numbers[] = {
            own_line - line,
            position_width((Text){place->source.bytes + offset, place->start - offset}, encoding),
            position_width((Text){place->source.bytes + place->start, place->end - place->start}, encoding),
            symbol->kind,
            (symbol->is_declaration ? MODIFIER_DECLARATION : 0) |
                (symbol->kind == IDE_CONSTANT ? MODIFIER_READONLY : 0) | (is_static ? MODIFIER_STATIC : 0) |
                (symbol->is_from_library ? MODIFIER_LIBRARY : 0),
        };
        for (size_t index = 0; index < COUNT_OF(numbers); index++)
            json_array_append_new(data, json_integer((json_int_t)numbers[index]));
        line = own_line;
        offset = place->start;
    }
    return json_pack("{s:o}", "data", data);
}

json_t *reply_hints(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    json_t *hints = json_array();
    FOR_EACH (hint, answer->edits) {
        Position position = position_of(&hint->place, hint->place.end, context->editor->encoding);
        json_array_append_new(hints, json_pack("{s:o, s:o}", "position", position_to_json(position), "label",
                                               json_from_text(hint->text)));
    }
    return hints;
}

json_t *reply_fixes(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    json_t *actions = json_array();
    FOR_EACH (fix, answer->fixes) {
        json_array_append_new(
            actions, json_pack("{s:o, s:s, s:[o], s:o}", "title", json_from_text(fix->title), "kind", "quickfix",
                               "diagnostics", render_diagnostic(context, &answer->diagnostics.items[fix->diagnostic]),
                               "edit", render_edits(context, &fix->edit, 1)));
    }
    return actions;
}

static json_t *render_callable(const Context *context, const IdeSymbol *symbol) {
    json_t *item = render_symbol(context, symbol);
    json_object_set_new(item, "uri", json_string(space_uri(context->space, &symbol->place)));
    return item;
}

json_t *reply_callables(const Context *context, UNUSED const IdeQuestion *question, const IdeAnswer *answer) {
    return answer->symbols.count ? json_pack("[o]", render_callable(context, answer->symbols.items)) : NULL;
}

json_t *reply_calls(const Context *context, const IdeQuestion *question, const IdeAnswer *answer) {
    json_t *calls = json_array();
    FOR_EACH (symbol, answer->symbols) {
        json_t *ranges = json_array();
        FOR_EACH (place, symbol->calls) json_array_append_new(ranges, render_range(context, place));
        json_array_append_new(calls, json_pack("{s:o, s:o}", question->ask == ASK_CALLERS ? "from" : "to",
                                               render_callable(context, symbol), "fromRanges", ranges));
    }
    return calls;
}
