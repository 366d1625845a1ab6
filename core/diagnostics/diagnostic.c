#include "core/diagnostics/diagnostic.h"

#include "core/base/invariant.h"
#include "core/base/order.h"

#include <stdlib.h>

void diagnostics_add_unplaced(Arena *arena, Diagnostics *diagnostics, DiagnosticCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(arena, diagnostics, (Diagnostic){.code = code, .message = text_vformat(arena, format, arguments)});
    va_end(arguments);
}

void diagnostic_add_remark(Arena *arena, Diagnostic *diagnostic, Remark remark) {
    Remark *remarks = ARENA_NEW(arena, Remark, diagnostic->remarks.count + 1);
    for (size_t i = 0; i < diagnostic->remarks.count; i++) remarks[i] = diagnostic->remarks.items[i];
    remarks[diagnostic->remarks.count++] = remark;
    diagnostic->remarks.items = remarks;
}

void diagnostics_add_help(Arena *arena, Diagnostics *diagnostics, const char *format, ...) {
    INVARIANT(diagnostics->count > 0);
    va_list arguments;
    va_start(arguments, format);
    Remark help = {.kind = REMARK_HELP, .text = text_vformat(arena, format, arguments)};
    va_end(arguments);
    diagnostic_add_remark(arena, &diagnostics->items[diagnostics->count - 1], help);
}

Severity diagnostic_severity(const Diagnostic *diagnostic) {
    return diagnostic->has_own_severity ? diagnostic->severity : diagnostic_kind(diagnostic->code)->severity;
}

size_t diagnostics_count(const Diagnostics *diagnostics, Severity severity) {
    size_t count = 0;
    FOR_EACH (diagnostic, *diagnostics) count += diagnostic_severity(diagnostic) == severity;
    return count;
}

// The workspace comes before the library, and both before no place at all.
static int compare_starts(const Place *left, const Place *right) {
    int order = ORDER_OF(!left->path.size, !right->path.size);
    if (!order) order = ORDER_OF(left->in_library, right->in_library);
    if (!order) order = text_compare(left->path, right->path);
    return order ? order : ORDER_OF(left->start, right->start);
}

static int compare_remarks(const Remark *left, const Remark *right) {
    int order = ORDER_OF(left->kind, right->kind);
    if (!order) order = text_compare(left->text, right->text);
    if (!order) order = compare_starts(&left->place, &right->place);
    return order ? order : ORDER_OF(left->place.end, right->place.end);
}

static const char *identity(const Diagnostic *diagnostic) {
    const DiagnosticKind *kind = diagnostic_kind(diagnostic->code);
    return kind->id ? kind->id : kind->name;
}

// A total order on all that is printed, so the result does not depend on the order of arrival.
int diagnostic_compare(const void *left_item, const void *right_item) {
    const Diagnostic *left = left_item;
    const Diagnostic *right = right_item;
    int order = compare_starts(&left->place, &right->place);
    if (!order) order = strcmp(identity(left), identity(right));
    if (!order) order = text_compare(left->message, right->message);
    if (!order) order = ORDER_OF(left->place.end, right->place.end);
    if (!order) order = ORDER_OF(diagnostic_severity(left), diagnostic_severity(right));
    if (!order) order = ORDER_OF(left->remarks.count, right->remarks.count);
    for (size_t i = 0; !order && i < left->remarks.count; i++) {
        order = compare_remarks(&left->remarks.items[i], &right->remarks.items[i]);
    }
    return order;
}

void diagnostics_sort(Diagnostics *diagnostics) {
    ORDER_DISTINCT(diagnostics, diagnostic_compare);
}

int diagnostics_exit_status(const Diagnostics *diagnostics) {
    static const int STATUS[] = {
        [STAGE_TOOL] = 1, [STAGE_LEXER] = 2, [STAGE_PARSER] = 2, [STAGE_SEMA] = 3, [STAGE_COMPILER] = 4};
    int status = 0;
    FOR_EACH (diagnostic, *diagnostics) {
        const DiagnosticKind *kind = diagnostic_kind(diagnostic->code);
        if (diagnostic_severity(diagnostic) == SEVERITY_ERROR && (!status || STATUS[kind->stage] < status))
            status = STATUS[kind->stage];
    }
    return status;
}
