#include "core/diagnostics/canvas.h"

#include "core/diagnostics/glyph.h"

void canvas_begin_ink(const Canvas *canvas, const char *ink) {
    if (canvas->color) text_appendf(canvas->out, "\033[%sm", ink);
}

void canvas_end_ink(const Canvas *canvas) {
    if (canvas->color) text_append(canvas->out, TEXT("\033[0m"));
}

void canvas_print(const Canvas *canvas, const char *ink, const char *format, ...) {
    Arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    canvas_begin_ink(canvas, ink);
    text_append(canvas->out, text_vformat(&scratch, format, arguments));
    canvas_end_ink(canvas);
    va_end(arguments);
    arena_free(&scratch);
}

void canvas_print_lines(const Canvas *canvas, const char *ink, Text text, int indent) {
    while (text_ends_with(text, TEXT("\n"))) text.size--;
    if (ink) canvas_begin_ink(canvas, ink);
    for (const char *line_end; text.size && (line_end = memchr(text.bytes, '\n', text.size));) {
        size_t size = (size_t)(line_end - text.bytes);
        glyph_print_all(canvas->out, (Text){text.bytes, size});
        text = (Text){line_end + 1, text.size - size - 1};
        text_appendf(canvas->out, "\n%*s", text.bytes[0] == '\n' ? 0 : indent, "");
    }
    glyph_print_all(canvas->out, text);
    if (ink) canvas_end_ink(canvas);
    text_append(canvas->out, TEXT("\n"));
}

void canvas_print_spacer(const Canvas *canvas) {
    canvas_print(canvas, INK_FRAME, "%*s |", canvas->gutter, "");
    text_append(canvas->out, TEXT("\n"));
}
