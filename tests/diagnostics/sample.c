#include "sample.h"

static Arena arena;

Arena *sample_arena(void) {
    return &arena;
}

void sample_free(void) {
    arena_free(&arena);
}

Place sample_place(const char *path, const char *marked) {
    const char *opening = strstr(marked, "«");
    const char *closing = strstr(marked, "»");
    cr_assert(opening && closing);
    const char *inside = opening + strlen("«");
    Place place = {.path = text_of(path), .start = (uint32_t)(opening - marked)};
    place.end = place.start + (uint32_t)(closing - inside);
    place.source = text_format(&arena, "%.*s%.*s%s", (int)place.start, marked, (int)(closing - inside), inside,
                               closing + strlen("»"));
    Array(uint32_t) starts = {0};
    ARRAY_PUSH(&arena, &starts, text_starts_with(place.source, TEXT("\uFEFF")) ? 3 : 0);
    for (uint32_t i = 0; i < place.source.size; i++) {
        if (place.source.bytes[i] == '\n') ARRAY_PUSH(&arena, &starts, i + 1);
    }
    place.line_starts.items = starts.items;
    place.line_starts.count = starts.count;
    return place;
}

Diagnostics sample_diagnostic(Place place, const Remark *remarks, size_t remark_count) {
    Diagnostics diagnostics = {0};
    ARRAY_PUSH(&arena, &diagnostics,
               (Diagnostic){
                   .code = DIAG_SYNTAX, .message = TEXT("wrong"), .place = place, .remarks = {remarks, remark_count}});
    return diagnostics;
}

const char *sample_human(Diagnostics diagnostics, DiagnosticStyle style) {
    TextBuffer out = {.arena = &arena};
    diagnostics_print_human(&out, &diagnostics, style);
    return text_finish(&out).bytes;
}
