#include "queries/syntax/format/lines.h"

// In scalars. 0 for code that runs over several lines, which nothing lines up with.
static size_t width_of(const Line *line) {
    size_t width = 0;
    for (size_t index = 0; index < line->code.size; index++) {
        char byte = line->code.bytes[index];
        if (text_is_break(byte)) return 0;
        width += !text_is_continuation(byte);
    }
    return width;
}

// The run of lines from `first` whose comments share a column: gives its end, and the width of its longest code.
static size_t find_run(const Lines *lines, size_t first, FormatStyle style, size_t *widest) {
    size_t narrowest = *widest = width_of(&lines->items[first]);
    size_t end = first + 1;
    for (; narrowest && lines->items[first].comment.size && end < lines->count; end++) {
        const Line *line = &lines->items[end];
        size_t width = width_of(line);
        size_t low = width < narrowest ? width : narrowest;
        size_t high = width > *widest ? width : *widest;
        if (!line->comment.size || line->follows_blank || line->depth != line[-1].depth) break;
        if (!width || high - low > style.max_alignment_padding) break;
        narrowest = low;
        *widest = high;
    }
    return end;
}

void lines_print(TextBuffer *out, const Lines *lines, FormatStyle style, Text line_break) {
    size_t run_end = 0;
    size_t widest = 0;
    for (size_t index = 0; index < lines->count; index++) {
        const Line *line = &lines->items[index];
        if (index == run_end) run_end = find_run(lines, index, style, &widest);
        if (line->follows_blank) text_append(out, line_break);
        text_appendf(out, "%*s", (int)(line->depth * style.indentation_width), "");
        text_append(out, line->code);
        if (line->comment.size) text_appendf(out, "%*s", (int)(widest - width_of(line) + 1), "");
        text_append(out, line->comment);
        text_append(out, line_break);
    }
}
