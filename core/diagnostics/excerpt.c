#include "core/diagnostics/excerpt.h"

#include "core/diagnostics/glyph.h"
#include "core/diagnostics/place.h"

enum {
    WIDEST_LINE = 140,               // columns; a longer line is cut to a window around the marker
    LEADING_CONTEXT = 40,            // columns kept before the marker when the line's start is cut
    FARTHEST_LOOK = 4 * WIDEST_LINE, // bytes that can fill a window; nothing farther from the marker is examined
    MOST_INNER_LINES = 4,            // of a span, between its first and last; more are abridged
    INNER_LINES_KEPT = 2,
};

#define ELLIPSIS "..."

// Columns of a printed line, from 0. The end is exclusive.
typedef struct {
    size_t start;
    size_t end;
} Columns;

static size_t width_between(Text source, size_t start, size_t end) {
    size_t width = 0;
    while (start < end) {
        Glyph glyph = glyph_at(source, start);
        width += glyph_width(glyph);
        start += glyph.size;
    }
    return width;
}

// The furthest offset that is at most `columns` to the right of `start`.
static size_t advance_by(Text source, size_t start, size_t end, size_t columns) {
    size_t offset = start;
    while (offset < end && offset - start < FARTHEST_LOOK) {
        Glyph glyph = glyph_at(source, offset);
        if (glyph_width(glyph) > columns) break;
        columns -= glyph_width(glyph);
        offset += glyph.size;
    }
    return offset;
}

static LineBounds choose_window(Text source, LineBounds line, size_t focus) {
    LineBounds window = {line.start, advance_by(source, line.start, line.end, WIDEST_LINE)};
    if (window.end == line.end || focus <= advance_by(source, line.start, line.end, WIDEST_LINE / 2)) return window;
    if (focus - line.start > 4 * (size_t)LEADING_CONTEXT) window.start = focus - 4 * (size_t)LEADING_CONTEXT;
    while (window.start < focus && text_is_continuation(source.bytes[window.start])) window.start++;
    size_t lead = width_between(source, window.start, focus);
    if (lead > LEADING_CONTEXT) window.start = advance_by(source, window.start, focus, lead - LEADING_CONTEXT);
    window.end = advance_by(source, window.start, line.end, WIDEST_LINE);
    return window;
}

static size_t clamp(size_t offset, LineBounds bounds) {
    return offset < bounds.start ? bounds.start : offset > bounds.end ? bounds.end : offset;
}

// Prints the part of a line that is around `focus`, after `rail`, and returns the columns that the place covers there.
static Columns print_line(const Canvas *canvas, const Place *place, uint32_t number, size_t focus, Marker rail) {
    Text source = place->source;
    LineBounds line = place_line_bounds(place, number);
    LineBounds window = choose_window(source, line, clamp(focus, line));
    canvas_print(canvas, INK_FRAME, "%*u |", canvas->gutter, number);
    if (rail.symbol) canvas_print(canvas, rail.ink, " %c", rail.symbol);
    if (line.end > line.start) text_append(canvas->out, TEXT(" "));
    if (window.start > line.start) canvas_print(canvas, INK_FRAME, ELLIPSIS);
    glyph_print_all(canvas->out, (Text){source.bytes + window.start, window.end - window.start});
    if (window.end < line.end) canvas_print(canvas, INK_FRAME, ELLIPSIS);
    text_append(canvas->out, TEXT("\n"));

    size_t margin = window.start > line.start ? strlen(ELLIPSIS) : 0;
    Columns covered = {margin + width_between(source, window.start, clamp(place->start, window)),
                       margin + width_between(source, window.start, clamp(place->end, window))};
    if (covered.end <= covered.start) covered.end = covered.start + 1;
    return covered;
}

// A row under a line: `lead`, `filler` up to the columns, the marker's symbol in them, and its label.
static void print_marker(const Canvas *canvas, const char *lead, char filler, Columns columns, Marker marker) {
    canvas_print(canvas, INK_FRAME, "%*s | ", canvas->gutter, "");
    canvas_begin_ink(canvas, marker.ink);
    text_append(canvas->out, text_of(lead));
    for (size_t column = 0; column < columns.end; column++) {
        text_append(canvas->out, (Text){column < columns.start ? &filler : &marker.symbol, 1});
    }
    canvas_end_ink(canvas);
    if (marker.label.size) text_append(canvas->out, TEXT(" "));
    int indent = canvas->gutter + (int)(strlen(" | ") + strlen(lead) + columns.end + 1);
    canvas_print_lines(canvas, marker.label.size ? marker.ink : NULL, marker.label, indent);
}

// 3 |   let point = Point {
//   |  _____________^
// 4 | |     X: 1,
// 5 | | }
//   | |_^ label
static void print_several_lines(const Canvas *canvas, const Place *place, uint32_t first, uint32_t last,
                                Marker marker) {
    Marker unlabelled = {.symbol = marker.symbol, .ink = marker.ink};
    Marker rail = {.symbol = '|', .ink = marker.ink};
    Columns opening = print_line(canvas, place, first, place->start, (Marker){.symbol = ' ', .ink = marker.ink});
    print_marker(canvas, " _", '_', (Columns){opening.start, opening.start + 1}, unlabelled);

    bool abridged = last - first - 1 > MOST_INNER_LINES;
    for (uint32_t line = first + 1; line < (abridged ? first + 1 + INNER_LINES_KEPT : last); line++) {
        print_line(canvas, place, line, 0, rail);
    }
    if (abridged) {
        canvas_print(canvas, INK_FRAME, "%-*s", canvas->gutter + (int)strlen(" | "), ELLIPSIS);
        canvas_print_lines(canvas, marker.ink, TEXT("|"), 0);
    }
    Columns closing = print_line(canvas, place, last, place->end, rail);
    print_marker(canvas, "|_", '_', (Columns){closing.end - 1, closing.end}, marker);
}

uint32_t excerpt_last_line(const Place *place) {
    return place_line_at(place, place->end > place->start ? place->end - 1 : place->start);
}

void excerpt_print(const Canvas *canvas, const Place *place, Marker marker) {
    uint32_t first = place_line_at(place, place->start);
    uint32_t last = excerpt_last_line(place);
    canvas_print_spacer(canvas);
    if (first == last) {
        print_marker(canvas, "", ' ', print_line(canvas, place, first, place->start, (Marker){0}), marker);
    } else {
        print_several_lines(canvas, place, first, last, marker);
    }
}
