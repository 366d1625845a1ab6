#include "sample.h"

TestSuite(order, .fini = sample_free);

Test(order, sorts_by_place_with_the_unplaced_last_and_drops_repeats) {
    Place early = sample_place("a.sec", "«a»b");
    Place late = sample_place("a.sec", "a«b»");
    Diagnostic items[] = {
        {.code = DIAG_USAGE, .message = TEXT("5")},
        {.code = DIAG_SYNTAX, .message = TEXT("4"), .place = sample_place("b.sec", "«a»")},
        {.code = DIAG_SYNTAX, .message = TEXT("3"), .place = late},
        {.code = DIAG_SYNTAX, .message = TEXT("1"), .place = early},
        {.code = DIAG_SYNTAX, .message = TEXT("2"), .place = late},
        {.code = DIAG_SYNTAX, .message = TEXT("3"), .place = late},
    };
    Diagnostics diagnostics = {items, COUNT_OF(items), COUNT_OF(items)};
    diagnostics_sort(&diagnostics);
    TextBuffer messages = {.arena = sample_arena()};
    FOR_EACH (diagnostic, diagnostics) text_append(&messages, diagnostic->message);
    cr_assert_str_eq(messages.bytes, "12345");
}

Test(order, the_users_errors_decide_the_status_before_the_compilers) {
    Diagnostic items[] = {{.code = DIAG_IMPLEMENTATION_GAP}, {.code = DIAG_SYNTAX}, {.code = DIAG_UNREADABLE_FILE}};
    static const int STATUS_OF_FIRST[] = {0, 4, 2, 1};
    for (size_t count = 0; count <= COUNT_OF(items); count++) {
        cr_assert_eq(diagnostics_exit_status(&(Diagnostics){items, count, count}), STATUS_OF_FIRST[count]);
    }
}

Test(order, no_two_kinds_share_an_id_or_a_name) {
    for (DiagnosticCode code = 0; code < DIAGNOSTIC_CODE_COUNT; code++) {
        const DiagnosticKind *kind = diagnostic_kind(code);
        cr_assert_eq(kind->id == NULL, kind->stage == STAGE_COMPILER, "%s", kind->name);
        for (DiagnosticCode earlier = 0; earlier < code; earlier++) {
            const DiagnosticKind *other = diagnostic_kind(earlier);
            cr_assert_str_neq(kind->name, other->name);
            if (kind->id && other->id) cr_assert_str_neq(kind->id, other->id);
        }
    }
}
