#include "daemon/job/explanation.h"

#include "core/base/map.h"
#include "core/diagnostics/place.h"

#include <inttypes.h>

enum { MOST_ROWS = 20 };

typedef struct {
    TextBuffer out;
    DiagnosticStyle style;
    Map numbers; // of the graph's nodes, by id
    Map edges;
} Writer;

static Text show_place(const Writer *writer, const Place *place) {
    if (!place->path.size) return TEXT("");
    SourcePosition position = place_position(place, place->start, (SourcePosition){0});
    Text path = place_path(writer->out.arena, place, writer->style);
    return text_format(writer->out.arena, "%.*s:%" PRIu32 ":%" PRIu32, TEXT_ARG(path), position.line, position.column);
}

static void write_mention(Writer *writer, const ValueMention *mention) {
    Text place = show_place(writer, &mention->place);
    text_appendf(&writer->out, "%.*s", TEXT_ARG(mention->name));
    if (place.size) text_appendf(&writer->out, " (%.*s)", TEXT_ARG(place));
    text_append(&writer->out, TEXT("\n"));
}

static void write_rest(Writer *writer, size_t count) {
    if (count > MOST_ROWS) text_appendf(&writer->out, "  ... and %zu more; --dot shows them all\n", count - MOST_ROWS);
}

static void write_mentions(Writer *writer, const char *title, ValueMentions mentions) {
    text_appendf(&writer->out, "\n%s%s\n", title, mentions.count ? "" : " nothing");
    for (size_t i = 0; i < mentions.count && i < MOST_ROWS; i++) {
        text_append(&writer->out, mentions.items[i].kind == MENTIONS_FUNCTION ? TEXT("  fn ") : TEXT("  "));
        write_mention(writer, &mentions.items[i]);
    }
    write_rest(writer, mentions.count);
}

static void write_costs(Writer *writer, const ValueExplanation *explanation) {
    if (!explanation->steps) return;
    text_appendf(&writer->out, "\n%12s %6s %12s  function\n", "steps", "share", "calls");
    for (size_t i = 0; i < explanation->costs.count && i < MOST_ROWS; i++) {
        const FunctionCost *cost = &explanation->costs.items[i];
        text_appendf(&writer->out, "%12" PRIu64 " %5.1f%% %12" PRIu64 "  ", cost->steps,
                     100 * (double)cost->steps / (double)explanation->steps, cost->calls);
        write_mention(writer, &cost->function);
    }
    write_rest(writer, explanation->costs.count);
    text_appendf(&writer->out, "%12" PRIu64 " in all\n", explanation->steps);
}

static void write_text(Writer *writer, const ValueExplanation *explanation) {
    TextBuffer *out = &writer->out;
    if (out->size) text_append(out, TEXT("\n"));
    text_append(out, explanation->value.name);
    if (explanation->type.size) text_appendf(out, ": %.*s", TEXT_ARG(explanation->type));
    text_appendf(out, "%s%.*s\n", explanation->text.size ? " = " : " has no value", TEXT_ARG(explanation->text));
    text_append(out, TEXT("required by "));
    write_mention(writer, &(ValueMention){.name = explanation->role, .place = explanation->value.place});
    write_mentions(writer, "reads", explanation->reads);
    write_mentions(writer, "read by", explanation->readers);
    write_costs(writer, explanation);
}

static void write_escaped(TextBuffer *out, Text text) {
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.bytes[i];
        if (byte == '"' || byte == '\\') text_append(out, TEXT("\\"));
        if (byte == '&') {
            text_append(out, TEXT("&amp;"));
        } else {
            text_append(out, (unsigned char)byte < ' ' ? TEXT(" ") : (Text){&byte, 1});
        }
    }
}

// Gives the node's number, and declares it if it is new.
static uint64_t write_node(Writer *writer, const ValueMention *mention, Text detail, const char *attributes) {
    static const char *const SHAPES[] = {
        [MENTIONS_VALUE] = "box", [MENTIONS_FUNCTION] = "ellipse", [MENTIONS_SIZE] = "note"};
    uint64_t *number = map_slot(writer->out.arena, &writer->numbers, mention->id);
    if (*number) return *number;
    *number = writer->numbers.count;
    text_appendf(&writer->out, "  n%" PRIu64 " [shape=%s%s, label=\"", *number, SHAPES[mention->kind], attributes);
    write_escaped(&writer->out, mention->name);
    if (detail.size) text_append(&writer->out, TEXT("\\n"));
    write_escaped(&writer->out, detail);
    text_append(&writer->out, TEXT("\"];\n"));
    return *number;
}

static void write_edge(Writer *writer, const ValueMention *from, const ValueMention *to, const char *attributes) {
    uint64_t tail = write_node(writer, from, TEXT(""), "");
    uint64_t head = write_node(writer, to, TEXT(""), "");
    if (!map_add(writer->out.arena, &writer->edges, tail << 32 | head)) return;
    text_appendf(&writer->out, "  n%" PRIu64 " -> n%" PRIu64 "%s;\n", tail, head, attributes);
}

// An arrow leads from a reader to what it needs.
static void write_graph(Writer *writer, ValueExplanations explanations) {
    text_append(&writer->out, TEXT("digraph why {\n  rankdir=LR;\n"));
    FOR_EACH (explanation, explanations) write_node(writer, &explanation->value, explanation->text, ", style=bold");
    FOR_EACH (explanation, explanations) {
        FOR_EACH (reader, explanation->readers) write_edge(writer, reader, &explanation->value, "");
        FOR_EACH (reading, explanation->prerequisites) write_edge(writer, &reading->reader, &reading->read, "");
        FOR_EACH (cost, explanation->costs) {
            if (cost->function.kind != MENTIONS_FUNCTION) continue;
            Text attributes = text_format(writer->out.arena, " [style=dashed, label=\"%" PRIu64 " step%s\"]",
                                          cost->steps, cost->steps == 1 ? "" : "s");
            write_edge(writer, &explanation->value, &cost->function, attributes.bytes);
        }
    }
    text_append(&writer->out, TEXT("}\n"));
}

// It is output rather than a result, as it matters most when the value has failed.
void explanation_reply(Job *job, ValueExplanations explanations) {
    if (!explanations.count) return;
    Writer writer = {.out = {.arena = &job->arena}, .style = job_style(job)};
    if (job->line.dot) {
        write_graph(&writer, explanations);
    } else {
        FOR_EACH (explanation, explanations) write_text(&writer, explanation);
    }
    frame_append(&job->reply, FRAME_OUTPUT, text_finish(&writer.out));
}
