#include "core/diagnostics/glyph.h"

#include <utf8proc.h>

enum { TAB_WIDTH = 4, DELETE = 0x7F, CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421, REPLACEMENT = 0xFFFD };

Glyph glyph_at(Text text, size_t offset) {
    const uint8_t *bytes = (const uint8_t *)text.bytes + offset;
    if (*bytes < 0x80) return (Glyph){*bytes, 1};
    int32_t scalar;
    utf8proc_ssize_t size = utf8proc_iterate(bytes, (utf8proc_ssize_t)(text.size - offset), &scalar);
    return size > 0 ? (Glyph){scalar, (uint32_t)size} : (Glyph){-1, 1};
}

static int32_t shown_scalar(Glyph glyph) {
    enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };
    int32_t scalar = glyph.scalar;
    if (scalar < 0) return REPLACEMENT;
    if (scalar < ' ') return CONTROL_PICTURES + scalar;
    if (scalar == DELETE) return DELETE_PICTURE;
    if (scalar == ZERO_WIDTH_NON_JOINER || scalar == ZERO_WIDTH_JOINER) return scalar;
    // These are invisible, break the line or reorder it.
    utf8proc_category_t category = utf8proc_category(scalar);
    bool hidden = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                  category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
    return hidden ? REPLACEMENT : scalar;
}

size_t glyph_width(Glyph glyph) {
    return glyph.scalar == '\t' ? TAB_WIDTH : (size_t)utf8proc_charwidth(shown_scalar(glyph));
}

static void append_scalar(TextBuffer *out, int32_t scalar) {
    uint8_t bytes[4];
    text_append(out, (Text){(const char *)bytes, (size_t)utf8proc_encode_char(scalar, bytes)});
}

static void glyph_print(TextBuffer *out, Glyph glyph) {
    if (glyph.scalar == '\t') {
        text_appendf(out, "%*s", TAB_WIDTH, "");
    } else {
        append_scalar(out, shown_scalar(glyph));
    }
}

void glyph_print_all(TextBuffer *out, Text text) {
    for (size_t offset = 0; offset < text.size;) {
        Glyph glyph = glyph_at(text, offset);
        glyph_print(out, glyph);
        offset += glyph.size;
    }
}

Text glyph_repair(Arena *arena, Text text) {
    TextBuffer repaired = {.arena = arena};
    size_t copied = 0;
    for (size_t offset = 0; offset < text.size;) {
        Glyph glyph = glyph_at(text, offset);
        if (glyph.scalar < 0) {
            text_append(&repaired, (Text){text.bytes + copied, offset - copied});
            append_scalar(&repaired, REPLACEMENT);
            copied = offset + 1;
        }
        offset += glyph.size;
    }
    if (!copied) return text.size ? text : TEXT("");
    text_append(&repaired, (Text){text.bytes + copied, text.size - copied});
    return text_finish(&repaired);
}
