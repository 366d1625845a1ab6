#include "core/diagnostics/json.h"

#include "core/base/invariant.h"
#include "core/diagnostics/glyph.h"

json_t *json_from_text(Text text) {
    Arena scratch = {0};
    Text valid = glyph_repair(&scratch, text);
    json_t *string = json_stringn(valid.bytes, valid.size);
    arena_free(&scratch);
    return string;
}

static int append_piece(const char *bytes, size_t size, void *out) {
    text_append(out, (Text){bytes, size});
    return 0;
}

void json_print_and_release(TextBuffer *out, json_t *document) {
    int failed = json_dump_callback(document, append_piece, out, 0);
    INVARIANT(!failed);
    text_append(out, TEXT("\n"));
    json_decref(document);
}
