// The form that people read:
//
//     error[S1001]: message
//      --> file:line:column
//       |
//     3 | the source line
//       |     ^^^^^^ label
//       |
//       = help: text
#include "core/diagnostics/diagnostic.h"

#include "core/diagnostics/excerpt.h"
#include "core/diagnostics/glyph.h"
#include "core/diagnostics/place.h"

#include <stdio.h>

// Of more related places than this, such as the members of a long cycle, only some at each end are shown.
enum { MOST_RELATED = 50, RELATED_AT_EACH_END = 10 };

typedef struct {
    Canvas canvas;
    DiagnosticStyle style;
    Arena scratch;
    SourcePosition last_primary;
    SourcePosition last_related;
    bool after_excerpt;
} Printer;

static bool has_excerpt(const Place *place) {
    return place->path.size && place->source.size;
}

static int gutter_width(const Diagnostic *diagnostic) {
    uint32_t highest = excerpt_last_line(&diagnostic->place);
    FOR_EACH (remark, diagnostic->remarks) {
        uint32_t line = excerpt_last_line(&remark->place);
        if (line > highest) highest = line;
    }
    return snprintf(NULL, 0, "%u", highest);
}

static void print_place(Printer *printer, const Place *place, Marker marker, SourcePosition *position) {
    const Canvas *canvas = &printer->canvas;
    *position = place_position(place, place->start, *position);
    canvas_print(canvas, INK_FRAME, "%*s--> ", canvas->gutter, "");
    glyph_print_all(canvas->out, place_path(&printer->scratch, place, printer->style));
    text_appendf(canvas->out, ":%u:%u\n", position->line, position->column);
    printer->after_excerpt = has_excerpt(place);
    if (has_excerpt(place)) excerpt_print(canvas, place, marker);
}

static void leave_excerpt(Printer *printer) {
    if (printer->after_excerpt) canvas_print_spacer(&printer->canvas);
    printer->after_excerpt = false;
}

static void print_footnote(Printer *printer, const char *title, Text text) {
    const Canvas *canvas = &printer->canvas;
    leave_excerpt(printer);
    canvas_print(canvas, INK_FRAME, "%*s = ", canvas->gutter, "");
    canvas_print(canvas, INK_STRONG, "%s: ", title);
    canvas_print_lines(canvas, NULL, text, canvas->gutter + (int)(strlen(" = ") + strlen(title) + strlen(": ")));
}

static void print_related(Printer *printer, const Remark *remark, size_t index, size_t count) {
    if (count > MOST_RELATED && index >= RELATED_AT_EACH_END && index < count - RELATED_AT_EACH_END) {
        if (index > RELATED_AT_EACH_END) return;
        size_t omitted = count - 2 * (size_t)RELATED_AT_EACH_END;
        print_footnote(printer, "note", text_format(&printer->scratch, "%zu more places are not shown", omitted));
    } else if (!remark->place.path.size) {
        print_footnote(printer, "note", remark->text);
    } else {
        leave_excerpt(printer);
        canvas_print(&printer->canvas, INK_NOTE, "note: ");
        canvas_print_lines(&printer->canvas, NULL, remark->text, (int)strlen("note: "));
        print_place(printer, &remark->place, (Marker){.symbol = '-', .ink = INK_NOTE}, &printer->last_related);
    }
}

// `label` is the one that stands beside the marker, if any does. Other labels become notes.
static void print_remarks(Printer *printer, const Diagnostic *diagnostic, const Remark *label) {
    size_t related_count = 0;
    size_t related_index = 0;
    FOR_EACH (remark, diagnostic->remarks) related_count += remark->kind == REMARK_RELATED;
    FOR_EACH (remark, diagnostic->remarks) {
        if (remark == label) continue;
        switch (remark->kind) {
        case REMARK_LABEL:
        case REMARK_NOTE: print_footnote(printer, "note", remark->text); break;
        case REMARK_HELP: print_footnote(printer, "help", remark->text); break;
        case REMARK_RELATED: print_related(printer, remark, related_index++, related_count); break;
        }
    }
}

static const Remark *find_label(const Diagnostic *diagnostic) {
    FOR_EACH (remark, diagnostic->remarks) {
        if (remark->kind == REMARK_LABEL && has_excerpt(&diagnostic->place)) return remark;
    }
    return NULL;
}

static void print_diagnostic(Printer *printer, const Diagnostic *diagnostic) {
    static const char *const INKS[] = {
        [SEVERITY_ERROR] = INK_ERROR, [SEVERITY_WARNING] = INK_WARNING, [SEVERITY_INFORMATION] = INK_INFORMATION};
    const DiagnosticKind *kind = diagnostic_kind(diagnostic->code);
    Canvas *canvas = &printer->canvas;
    canvas->gutter = gutter_width(diagnostic);
    printer->after_excerpt = false;

    canvas_print(canvas, INKS[diagnostic_severity(diagnostic)], "%s[%s]",
                 diagnostic_severity_name(diagnostic_severity(diagnostic)), kind->id ? kind->id : kind->name);
    text_append(canvas->out, TEXT(": "));
    canvas_print_lines(canvas, INK_STRONG, diagnostic->message, canvas->gutter + (int)strlen(" | "));

    const Remark *label = find_label(diagnostic);
    Marker marker = {'^', INKS[diagnostic_severity(diagnostic)], label ? label->text : TEXT("")};
    if (diagnostic->place.path.size) print_place(printer, &diagnostic->place, marker, &printer->last_primary);
    print_remarks(printer, diagnostic, label);
}

void diagnostics_print_human(TextBuffer *out, const Diagnostics *diagnostics, DiagnosticStyle style) {
    Printer printer = {.canvas = {.out = out, .color = style.color}, .style = style};
    FOR_EACH (diagnostic, *diagnostics) {
        if (diagnostic != diagnostics->items) text_append(out, TEXT("\n"));
        print_diagnostic(&printer, diagnostic);
    }
    arena_free(&printer.scratch);
}
