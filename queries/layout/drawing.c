// Each part has a letter, which marks its bytes in the map. The work follows the number of parts, not of bytes.
#include "queries/layout/description.h"

#include "core/diagnostics/glyph.h"

#include <inttypes.h>
#include <stdio.h>

enum { ROW_BYTES = 8, COLUMN_GAP = 4, PADDING = '.', SHARED = '+', WHOLE = '#' };

// Bytes that have one mark.
typedef struct {
    uint64_t end;
    char mark;
} Run;

typedef Array(Text) Lines;

typedef struct {
    Arena *arena;
    const LayoutDescription *layout;
    int digits; // of the widest number
    Array(Run) runs;
    Lines table;
    Lines map;
} Column;

#define ADD_LINE(column, lines, ...)                                                                                   \
    ARRAY_PUSH((column)->arena, &(column)->lines, text_format((column)->arena, __VA_ARGS__))

static char letter_of(size_t part) {
    static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    return LETTERS[part % (sizeof LETTERS - 1)];
}

static uint64_t covered(const Column *column) {
    return column->runs.count ? column->runs.items[column->runs.count - 1].end : 0;
}

static void push_run(Column *column, uint64_t end, char mark) {
    if (end > covered(column)) ARRAY_PUSH(column->arena, &column->runs, (Run){end, mark});
}

// Parts start in rising order, so one that overlaps others does so with the last runs.
static void mark_part(Column *column, const LayoutPart *part, char letter) {
    uint64_t end = part->offset + part->size;
    uint64_t before = covered(column);
    if (part->size && part->offset < before) {
        size_t first = column->runs.count;
        while (first && column->runs.items[first - 1].end > part->offset) first--;
        size_t count = column->runs.count - first;
        const Run *old = arena_copy(column->arena, column->runs.items + first, count * sizeof *old);
        column->runs.count = first;
        push_run(column, part->offset, old->mark);
        push_run(column, end < before ? end : before, SHARED);
        for (size_t i = 0; i < count; i++) push_run(column, old[i].end, old[i].mark);
    }
    push_run(column, end, letter);
}

static void add_row(Column *column, uint64_t offset, uint64_t size, char mark, Text meaning) {
    ADD_LINE(column, table, "%*" PRIu64 "  %*" PRIu64 "  %c %s", column->digits, offset, column->digits, size, mark,
             meaning.bytes);
}

static void pad_to(Column *column, uint64_t offset) {
    if (offset > covered(column)) add_row(column, covered(column), offset - covered(column), PADDING, TEXT("padding"));
    push_run(column, offset, PADDING);
}

static Text meaning_of(Arena *arena, const LayoutPart *part) {
    TextBuffer text = {.arena = arena};
    text_appendf(&text, "%s: %s", part->name.bytes, part->type.bytes);
    if (part->bits == 1) text_appendf(&text, ", bit %u", part->first_bit);
    if (part->bits > 1) text_appendf(&text, ", bits %u..%u", part->first_bit, part->first_bit + part->bits - 1);
    return text_finish(&text);
}

static void draw_table(Column *column) {
    const LayoutDescription *layout = column->layout;
    ADD_LINE(column, table, "%s on %s", layout->type.bytes, layout->platform->name);
    ADD_LINE(column, table, "size %" PRIu64 ", alignment %u", layout->size, layout->alignment);
    ADD_LINE(column, table, "%s", "");
    ADD_LINE(column, table, "%*s  %*s", column->digits, "offset", column->digits, "size");
    for (size_t i = 0; i < layout->parts.count; i++) {
        const LayoutPart *part = &layout->parts.items[i];
        pad_to(column, part->offset);
        add_row(column, part->offset, part->size, letter_of(i), meaning_of(column->arena, part));
        mark_part(column, part, letter_of(i));
    }
    if (!layout->parts.count) {
        Text elements = text_format(column->arena, "%" PRIu64 " of %s", layout->length, layout->element.bytes);
        add_row(column, 0, layout->size, WHOLE, layout->element.size ? elements : layout->type);
        push_run(column, layout->size, WHOLE);
    }
    pad_to(column, layout->size);
}

// Of many equal rows, the first and the last are drawn.
static void draw_map(Column *column) {
    const Run *run = column->runs.items;
    for (uint64_t start = 0, size = covered(column); start < size; start += ROW_BYTES) {
        char marks[2 * ROW_BYTES + 1] = {0};
        while (run->end <= start) run++;
        uint64_t equal_rows = (run->end - start) / ROW_BYTES;
        for (uint64_t i = 0; i < ROW_BYTES && start + i < size; i++) {
            while (run->end <= start + i) run++;
            marks[2 * i] = ' ';
            marks[2 * i + 1] = run->mark;
        }
        ADD_LINE(column, map, "%*" PRIu64 " %s", column->digits, start, marks);
        if (equal_rows <= 3) continue;
        ADD_LINE(column, map, "%*s", column->digits, ":");
        start += (equal_rows - 2) * ROW_BYTES;
    }
}

static size_t line_width(Text line) {
    size_t width = 0;
    for (size_t at = 0; at < line.size; at += glyph_at(line, at).size) width += glyph_width(glyph_at(line, at));
    return width;
}

static size_t widest(const Lines *lines, size_t width) {
    FOR_EACH (line, *lines) width = line_width(*line) > width ? line_width(*line) : width;
    return width;
}

static void print_side_by_side(TextBuffer *out, const Lines *blocks, const size_t *widths, size_t count) {
    for (size_t row = 0;; row++) {
        size_t owed = 0; // spaces, which no line ends with
        bool has_row = false;
        for (size_t i = 0; i < count; i++) {
            Text line = row < blocks[i].count ? blocks[i].items[row] : TEXT("");
            has_row |= row < blocks[i].count;
            if (line.size) text_appendf(out, "%*s%s", (int)owed, "", line.bytes);
            owed = (line.size ? 0 : owed) + widths[i] + COLUMN_GAP - line_width(line);
        }
        if (!has_row) return;
        text_append(out, TEXT("\n"));
    }
}

Text layout_draw(Arena *arena, const LayoutDescription *descriptions, size_t count) {
    Lines *tables = ARENA_NEW(arena, Lines, count);
    Lines *maps = ARENA_NEW(arena, Lines, count);
    size_t *widths = ARENA_NEW(arena, size_t, count);
    bool has_map = false;
    for (size_t i = 0; i < count; i++) {
        Column column = {.arena = arena, .layout = &descriptions[i]};
        column.digits = snprintf(NULL, 0, "%6" PRIu64, descriptions[i].size);
        draw_table(&column);
        draw_map(&column);
        tables[i] = column.table;
        maps[i] = column.map;
        widths[i] = widest(&column.map, widest(&column.table, 0));
        has_map |= column.map.count != 0;
    }
    TextBuffer out = {.arena = arena};
    print_side_by_side(&out, tables, widths, count);
    if (has_map) text_append(&out, TEXT("\n"));
    print_side_by_side(&out, maps, widths, count);
    return text_finish(&out);
}
