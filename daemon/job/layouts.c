#include "daemon/job/layouts.h"

#include "core/diagnostics/json.h"

static json_t *encode_part(const LayoutPart *part) {
    json_t *encoded = json_pack("{so so sI sI}", "name", json_from_text(part->name), "type", json_from_text(part->type),
                                "offset", (json_int_t)part->offset, "size", (json_int_t)part->size);
    if (part->bits) {
        json_object_set_new(encoded, "first_bit", json_integer(part->first_bit));
        json_object_set_new(encoded, "bits", json_integer(part->bits));
    }
    return encoded;
}

static json_t *encode_layout(const LayoutDescription *layout) {
    json_t *fields = json_array();
    FOR_EACH (part, layout->parts) json_array_append_new(fields, encode_part(part));
    return json_pack("{ss so sI sI so}", "target", layout->platform->name, "type", json_from_text(layout->type), "size",
                     (json_int_t)layout->size, "align", (json_int_t)layout->alignment, "fields", fields);
}

void layouts_reply(Job *job) {
    TextBuffer out = {.arena = &job->arena};
    if (job->line.json) {
        json_t *document = json_array();
        FOR_EACH (layout, job->layouts) json_array_append_new(document, encode_layout(layout));
        json_print_and_release(&out, document);
    } else {
        text_append(&out, layout_draw(&job->arena, job->layouts.items, job->layouts.count));
    }
    frame_append(&job->reply, FRAME_RESULT, text_finish(&out));
}
