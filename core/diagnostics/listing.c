#include "core/diagnostics/listing.h"

#include "core/base/nearest.h"
#include "core/diagnostics/json.h"

#include <stdlib.h>
#include <strings.h>

// A test runs every example but a situation, which is prose for what cannot be brought about at will.
typedef enum { EXAMPLE_FILE, EXAMPLE_ITEMS, EXAMPLE_STATEMENTS, EXAMPLE_COMMAND, EXAMPLE_SITUATION } ExampleKind;

typedef struct {
    const char *rule;
    ExampleKind kind;
    const char *example;
    const char *command; // lines for a shell, with the example as main.sec; NULL if checking it is enough
} Explanation;

// Without a default, so that a new diagnostic does not build until it is explained.
static Explanation explanation_of(DiagnosticCode code) {
    switch (code) {
#define EXPLAIN(code, ...)                                                                                             \
    case code: return (Explanation){.rule = __VA_ARGS__};
#include "core/diagnostics/explanations/foreign.def"
#include "core/diagnostics/explanations/names.def"
#include "core/diagnostics/explanations/ownership.def"
#include "core/diagnostics/explanations/proofs.def"
#include "core/diagnostics/explanations/syntax.def"
#include "core/diagnostics/explanations/tools.def"
#include "core/diagnostics/explanations/types.def"
#include "core/diagnostics/explanations/values.def"
#undef EXPLAIN
    case DIAGNOSTIC_CODE_COUNT: break;
    }
    return (Explanation){.rule = "", EXAMPLE_SITUATION, ""};
}

static void append_indented(TextBuffer *out, const char *text) {
    for (size_t size; *text; text += size + (text[size] == '\n')) {
        size = strcspn(text, "\n");
        text_appendf(out, "%s%.*s\n", size ? "    " : "", (int)size, text);
    }
}

static Text whole_example(Arena *arena, Explanation explanation) {
    TextBuffer text = {.arena = arena};
    if (explanation.kind == EXAMPLE_ITEMS || explanation.kind == EXAMPLE_STATEMENTS)
        text_append(&text, TEXT("module main\n\n"));
    if (explanation.kind == EXAMPLE_STATEMENTS) {
        text_append(&text, TEXT("fn Example() void {\n"));
        append_indented(&text, explanation.example);
        text_append(&text, TEXT("}\n"));
    } else {
        text_appendf(&text, "%s\n", explanation.example);
    }
    return text_finish(&text);
}

static const char *id_of(DiagnosticCode code) {
    return diagnostic_kind(code)->id ? diagnostic_kind(code)->id : "-";
}

static int by_id(const void *left_item, const void *right_item) {
    DiagnosticCode left = *(const DiagnosticCode *)left_item;
    DiagnosticCode right = *(const DiagnosticCode *)right_item;
    int order = strcmp(id_of(left), id_of(right));
    return order ? order : strcmp(diagnostic_kind(left)->name, diagnostic_kind(right)->name);
}

static const char *example_key(ExampleKind kind) {
    if (kind == EXAMPLE_SITUATION) return "situation";
    return kind == EXAMPLE_COMMAND ? "command" : "example";
}

static json_t *entry_as_json(Arena *arena, DiagnosticCode code) {
    const DiagnosticKind *kind = diagnostic_kind(code);
    Explanation explanation = explanation_of(code);
    const char *command = explanation.command ? text_format(arena, "%s\n", explanation.command).bytes : NULL;
    return json_pack("{s:s?, s:s, s:s, s:s, s:s, s:s*}", "id", kind->id, "name", kind->name, "severity",
                     diagnostic_severity_name(kind->severity), "explanation", explanation.rule,
                     example_key(explanation.kind), whole_example(arena, explanation).bytes, "command", command);
}

static void print_entry(TextBuffer *out, DiagnosticCode code, bool in_full) {
    const DiagnosticKind *kind = diagnostic_kind(code);
    text_appendf(out, "%-5s  %-11s  %s\n", id_of(code), diagnostic_severity_name(kind->severity), kind->name);
    if (!in_full) return;
    Explanation explanation = explanation_of(code);
    const char *setting = explanation.kind == EXAMPLE_COMMAND ? ", in an empty directory" : "";
    text_appendf(out, "\n%s\n\nFor example%s:\n\n", explanation.rule,
                 explanation.command ? ", with this as main.sec" : setting);
    append_indented(out, whole_example(out->arena, explanation).bytes);
    if (!explanation.command) return;
    text_append(out, TEXT("\nrun:\n\n"));
    append_indented(out, explanation.command);
}

void listing_print(TextBuffer *out, const char *wanted, bool as_json, Diagnostics *diagnostics) {
    DiagnosticCode codes[DIAGNOSTIC_CODE_COUNT];
    size_t count = 0;
    Nearest nearest = {.wanted = text_of(wanted ? wanted : "")};
    for (DiagnosticCode code = 0; code < DIAGNOSTIC_CODE_COUNT; code++) {
        const char *name = diagnostic_kind(code)->name;
        if (!wanted || strcasecmp(wanted, id_of(code)) == 0 || strcmp(wanted, name) == 0) codes[count++] = code;
        nearest_offer(&nearest, text_of(name));
    }
    if (!count) {
        diagnostics_add_unplaced(out->arena, diagnostics, DIAG_USAGE, "there is no diagnostic `%.*s`",
                                 TEXT_ARG(nearest.wanted));
        if (nearest.best.size) diagnostics_add_help(out->arena, diagnostics, "did you mean `%s`?", nearest.best.bytes);
        return;
    }
    qsort(codes, count, sizeof *codes, by_id);
    for (size_t index = 0; index < count && !as_json; index++) print_entry(out, codes[index], wanted);
    if (!as_json) return;
    json_t *entries = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(entries, entry_as_json(out->arena, codes[index]));
    json_print_and_release(
        out, json_pack("{s:s, s:i, s:o}", "format", "secd.diagnostic-catalogue", "version", 1, "diagnostics", entries));
}
