#include "daemon/job/analysis.h"

#include "core/base/map.h"
#include "core/base/order.h"
#include "core/diagnostics/json.h"

#include <stdlib.h>

enum { LONGEST_PATH = 6, MOST_WRITERS_SHOWN = 8 };

typedef const AnalysedSymbol *Row;

typedef struct {
    const ProgramAnalysis *analysis;
    Array(Row) rows; // by name
    TextBuffer out;
} Printer;

static Row symbol_at(const Printer *printer, size_t position) {
    return position ? &printer->analysis->symbols.items[position - 1] : NULL;
}

static int compare_rows(const void *left_item, const void *right_item) {
    Row left = *(const Row *)left_item;
    Row right = *(const Row *)right_item;
    int order = text_compare(left->name, right->name);
    return order ? order : ORDER_OF(left, right);
}

static json_t *json_of_symbol(const Printer *printer, Row symbol) {
    static const char *const FATES[] = {NULL, "folded", "compile-time", "pruned"};
    json_t *object = json_object();
    json_object_set_new_nocheck(object, "name", json_from_text(symbol->name));
    json_object_set_new_nocheck(object, "live", json_boolean(symbol->fate == FATE_LIVE));
    json_object_set_new_nocheck(object, symbol->is_static ? "mutable" : "reentrant",
                                json_boolean(symbol->is_mutable || symbol->is_reentrant));
    if (symbol->fate != FATE_LIVE) json_object_set_new_nocheck(object, "reason", json_string(FATES[symbol->fate]));
    if (symbol->parent)
        json_object_set_new_nocheck(object, "reached_from", json_from_text(symbol_at(printer, symbol->parent)->name));
    if (!symbol->is_mutable) return object;
    json_t *writers = json_array();
    FOR_EACH (writer, symbol->writers)
        json_array_append_new(writers, json_from_text(symbol_at(printer, *writer + 1)->name));
    json_object_set_new_nocheck(object, "writers", writers);
    return object;
}

static void print_json(Printer *printer) {
    json_t *functions = json_array();
    json_t *statics = json_array();
    FOR_EACH (row, printer->rows)
        json_array_append_new((*row)->is_static ? statics : functions, json_of_symbol(printer, *row));
    json_print_and_release(&printer->out, json_pack("{s:s, s:i, s:o, s:o}", "format", "secd.analysis", "version", 1,
                                                    "functions", functions, "statics", statics));
}

static void put(Printer *printer, const char *before, Row symbol) {
    text_appendf(&printer->out, "%s%.*s", before, TEXT_ARG(symbol->name));
}

// The start-up code that leads to the first of the user's functions says nothing.
static void explain_liveness(Printer *printer, Row symbol) {
    Row path[LONGEST_PATH];
    size_t count = 0;
    size_t shown = 0;
    Row root = symbol;
    for (; root->parent && count < LONGEST_PATH; count++) {
        root = path[count] = symbol_at(printer, root->parent);
        if (!root->in_library) shown = count + 1;
    }
    if (!shown && root->root) {
        text_appendf(&printer->out, "%s", symbol->is_destroyed ? "destroyed at the end" : root->root);
        return;
    }
    if (root->parent) shown = count;
    text_appendf(&printer->out, "from%s", root->parent ? " ... ->" : "");
    for (size_t i = shown; i--;) put(printer, i + 1 == shown ? " " : " -> ", path[i]);
}

static void explain_mutability(Printer *printer, Row symbol) {
    if (symbol->changes_when_shared) {
        text_append(&printer->out, TEXT("holds an Atomic or a Mutex"));
        return;
    }
    size_t count = symbol->writers.count;
    for (size_t i = 0; i < count && i < MOST_WRITERS_SHOWN; i++)
        put(printer, i ? ", " : "changed by ", symbol_at(printer, symbol->writers.items[i] + 1));
    if (count > MOST_WRITERS_SHOWN) text_appendf(&printer->out, " and %zu more", count - MOST_WRITERS_SHOWN);
}

static void explain_reentrancy(Printer *printer, Row symbol) {
    if (!symbol->next_on_cycle) {
        put(printer, "reached from both ", symbol_at(printer, symbol->shared_by[0]));
        put(printer, " and the handler ", symbol_at(printer, symbol->shared_by[1]));
        return;
    }
    put(printer, "on a cycle: ", symbol);
    Map seen = {0};
    for (size_t next = symbol->next_on_cycle; seen.count < LONGEST_PATH;
         next = symbol_at(printer, next)->next_on_cycle) {
        if (!map_add(printer->out.arena, &seen, next)) break;
        put(printer, " -> ", symbol_at(printer, next));
        if (symbol_at(printer, next) == symbol) return;
    }
    put(printer, " -> ... -> ", symbol);
}

typedef enum { LIVE_FUNCTIONS, LIVE_STATICS, MUTABLE, REENTRANT, FOLDED, COMPILE_TIME, PRUNED, SECTION_COUNT } Section;

static bool is_in_section(Row symbol, Section section) {
    if (symbol->in_library) return false;
    switch (section) {
    case LIVE_FUNCTIONS:
    case LIVE_STATICS: return symbol->fate == FATE_LIVE && symbol->is_static == (section == LIVE_STATICS);
    case MUTABLE: return symbol->is_mutable;
    case REENTRANT: return symbol->is_reentrant;
    case FOLDED: return symbol->fate == FATE_FOLDED;
    case COMPILE_TIME: return symbol->fate == FATE_COMPILE_TIME;
    case PRUNED: return symbol->fate == FATE_PRUNED;
    case SECTION_COUNT: break;
    }
    return false;
}

static void print_section(Printer *printer, Section section) {
    enum { WIDEST_COLUMN = 40 };
    static const struct {
        const char *title;
        void (*explain)(Printer *, Row);
    } SECTIONS[SECTION_COUNT] = {
        {"Live functions", explain_liveness},
        {"Live statics", explain_liveness},
        {"Mutable", explain_mutability},
        {"Reentrant", explain_reentrancy},
        {"Folded away", NULL},
        {"Only for compile time", NULL},
        {"Pruned", NULL},
    };
    size_t count = 0;
    size_t width = 0;
    FOR_EACH (row, printer->rows) {
        if (!is_in_section(*row, section)) continue;
        count++;
        if ((*row)->name.size > width && (*row)->name.size <= WIDEST_COLUMN) width = (*row)->name.size;
    }
    if (!count) return;
    text_appendf(&printer->out, "%s (%zu)\n", SECTIONS[section].title, count);
    FOR_EACH (row, printer->rows) {
        if (!is_in_section(*row, section)) continue;
        put(printer, "  ", *row);
        if (SECTIONS[section].explain) {
            text_appendf(&printer->out, "%*s", (int)((*row)->name.size < width ? width - (*row)->name.size : 0) + 2,
                         "");
            SECTIONS[section].explain(printer, *row);
        }
        text_append(&printer->out, TEXT("\n"));
    }
    text_append(&printer->out, TEXT("\n"));
}

static void print_report(Printer *printer) {
    for (Section section = 0; section < SECTION_COUNT; section++) print_section(printer, section);
    size_t counts[2] = {0};
    FOR_EACH (row, printer->rows) counts[(*row)->is_static] += (*row)->in_library;
    text_appendf(&printer->out, "Live in the library: %zu functions and %zu statics, which --json lists\n", counts[0],
                 counts[1]);
}

static void print_dot_node(Printer *printer, size_t node) {
    TextBuffer *out = &printer->out;
    if (node >= printer->analysis->live_count) {
        text_appendf(out, "  n%zu [shape=point, tooltip=\"an indirect call\"];\n", node);
        return;
    }
    Row symbol = symbol_at(printer, node + 1);
    text_appendf(out, "  n%zu [label=\"", node);
    for (size_t i = 0; i < symbol->name.size; i++) {
        if (symbol->name.bytes[i] == '"' || symbol->name.bytes[i] == '\\') text_append(out, TEXT("\\"));
        text_append(out, (Text){&symbol->name.bytes[i], 1});
    }
    text_appendf(out, "\"%s%s%s];\n", symbol->in_library ? ", color=gray, fontcolor=gray40" : "",
                 symbol->is_reentrant ? ", style=filled, fillcolor=mistyrose" : "",
                 symbol->root ? ", peripheries=2" : "");
}

// Of the library it draws what the user's functions call, and what leads to them.
static void print_dot(Printer *printer) {
    const ProgramAnalysis *analysis = printer->analysis;
    size_t count = analysis->callees.count;
    enum { HIDDEN, CALLED, LEADS_TO_USER };
    uint8_t *roles = ARENA_NEW(printer->out.arena, uint8_t, count);
    Callees *callers = ARENA_NEW(printer->out.arena, Callees, count);
    Callees pending = {0};
    for (uint32_t node = 0; node < count; node++) {
        FOR_EACH (callee, analysis->callees.items[node]) ARRAY_PUSH(printer->out.arena, &callers[*callee], node);
        Row symbol = node < analysis->live_count ? symbol_at(printer, node + 1) : NULL;
        if (symbol && !symbol->in_library && !symbol->is_static) ARRAY_PUSH(printer->out.arena, &pending, node);
    }
    while (pending.count) {
        uint32_t node = pending.items[--pending.count];
        if (roles[node] == LEADS_TO_USER) continue;
        roles[node] = LEADS_TO_USER;
        FOR_EACH (caller, callers[node]) ARRAY_PUSH(printer->out.arena, &pending, *caller);
    }
    text_append(&printer->out, TEXT("digraph calls {\n  rankdir=LR;\n  node [shape=box];\n"));
    for (size_t node = 0; node < count; node++) {
        if (roles[node] != LEADS_TO_USER) continue;
        bool is_indirect = node >= analysis->live_count;
        bool is_users = !is_indirect && !symbol_at(printer, node + 1)->in_library;
        FOR_EACH (callee, analysis->callees.items[node]) {
            if (!is_users && roles[*callee] != LEADS_TO_USER) continue;
            if (!roles[*callee]) roles[*callee] = CALLED;
            text_appendf(&printer->out, "  n%zu -> n%u%s;\n", node, *callee, is_indirect ? " [style=dashed]" : "");
        }
    }
    for (size_t node = 0; node < count; node++) {
        if (roles[node]) print_dot_node(printer, node);
    }
    text_append(&printer->out, TEXT("}\n"));
}

void analysis_print(Job *job, const ProgramAnalysis *analysis) {
    Printer printer = {.analysis = analysis, .out.arena = &job->arena};
    FOR_EACH (symbol, analysis->symbols) ARRAY_PUSH(&job->arena, &printer.rows, symbol);
    if (printer.rows.count) qsort((void *)printer.rows.items, printer.rows.count, sizeof(Row), compare_rows);
    (job->line.json ? print_json : job->line.dot ? print_dot : print_report)(&printer);
    frame_append(&job->reply, FRAME_RESULT, text_finish(&printer.out));
}
