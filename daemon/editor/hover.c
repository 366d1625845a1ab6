// A hover as Markdown.
#include "daemon/editor/markdown.h"
#include "daemon/editor/replies.h"

static void append_fact(TextBuffer *out, Text label, const IdeFact *fact) {
    text_append(out, TEXT("- "));
    markdown_prose(out, label);
    text_append(out, TEXT(": "));
    (fact->is_code ? markdown_code : markdown_prose)(out, fact->text);
    text_append(out, TEXT("\n"));
}

static void append_variants(TextBuffer *out, const Context *context, const IdeQuestion *question) {
    ProjectPlans variants = context_variants(context);
    FOR_EACH (plan, variants.plans) {
        Context other = *context;
        other.plan = plan;
        IdeAnswer answer = context_ask(&other, *question);
        FOR_EACH (fact, answer.facts) {
            if (!fact->depends_on_plan) continue;
            append_fact(out,
                        text_format(out->arena, "%s under %.*s (%s)", fact->label,
                                    TEXT_ARG(plan->request.settings.variant), plan->platform_name.bytes),
                        fact);
        }
    }
}

json_t *reply_hover(const Context *context, const IdeQuestion *question, const IdeAnswer *answer) {
    if (!answer->places.count) return NULL;
    TextBuffer text = {.arena = &context->editor->arena};
    if (answer->declaration.size) markdown_block(&text, answer->declaration);
    if (answer->documentation.size) {
        text_append(&text, TEXT("\n"));
        markdown_prose(&text, answer->documentation);
        text_append(&text, TEXT("\n"));
    }
    if (answer->facts.count && text.size) text_append(&text, TEXT("\n"));
    FOR_EACH (fact, answer->facts) append_fact(&text, text_of(fact->label), fact);
    if (answer->facts.count && json_is_true(json_at(context->editor->settings, "hoverVariants")))
        append_variants(&text, context, question);
    return json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind", "markdown", "value", json_from_text(text_finish(&text)),
                     "range", render_range(context, answer->places.items));
}
