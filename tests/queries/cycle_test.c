// Cycles of values, types and imports: one error each, in source terms, whatever was asked first.
#include "fixture.h"

#include <sanitizer/asan_interface.h>

Test(cycle, every_entry_gives_the_same_error) {
    static const char *const MEMBERS[] = {"A", "B", "C"};
    const char *expected = NULL;
    Fixture *projects[COUNT_OF(MEMBERS)];
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        projects[i] = open_fixture("let A: int := B", "let B: int := C", "let C: int := A");
        write_file(projects[i], "first.sec", format(projects[i], "module main\nlet Entry := %s\n", MEMBERS[i]));
        Result result = check(projects[i]);
        assert_errors(result, "cte.dependency-cycle@2");
        assert_mentions(result, "A -> B -> C -> A");
        if (expected) cr_assert_str_eq(result.diagnostics, expected);
        expected = result.diagnostics;
    }
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) close_fixture(projects[i]);
}

Test(cycle, it_can_be_broken_and_restored) {
    Fixture *project = open_fixture("let User := B + 1", "let A := B", "let B := A", "let C := 4");
    for (int round = 0; round < 2; round++) {
        Result result = check(project);
        assert_errors(result, "cte.dependency-cycle@3");
        assert_equals_cold(project, result);
        replace_text(project, "B := A", "B := C");
        assert_value(project, "User + A", "9");
        replace_text(project, "B := C", "B := A");
    }
    close_fixture(project);
}

Test(cycle, functions_on_the_way_are_shown_but_are_not_members) {
    Fixture *project = open_fixture("fn Inner() int { return Budget }", "fn Outer() int { return Inner() + 1 }",
                                    "let Budget: int := Outer()");
    Result result = check(project);
    assert_errors(result, "cte.dependency-cycle@4");
    assert_mentions(result, "Budget -> Outer() -> Inner() -> Budget");
    cr_assert_null(strstr(result.diagnostics, "static_value"));
    close_fixture(project);
}

Test(cycle, a_branch_that_is_not_taken_is_no_dependency) {
    Fixture *project =
        open_fixture("fn Pick(own: bool) int { if own { return Value }\nreturn 3 }", "let Value: int := Pick(false)");
    assert_value(project, "Value", "3");
    close_fixture(project);
}

Test(cycle, one_recursive_type_is_one_error) {
    Fixture *project = open_fixture("type Chain[T] struct { Value: T, Rest: Option[Chain[T]] }",
                                    "type Odd struct { Next: Even }", "type Even struct { Next: Odd[0] }",
                                    "let Sizes := Chain[int].SizeOf + Chain[bool].SizeOf + Even.SizeOf");
    Result result = check(project);
    assert_errors(result, "layout.recursive-type@2 layout.recursive-type@3");
    assert_mentions(result, "Odd -> Even -> Odd");
    close_fixture(project);
}

Test(cycle, bases_and_interfaces_cannot_be_their_own) {
    Fixture *project = open_fixture("type Up Down", "type Down Up", "interface Left implements Right {}",
                                    "interface Right implements Left {}");
    assert_errors(check(project), "layout.recursive-type@2 layout.recursive-type@4");
    close_fixture(project);
}

Test(cycle, imports_report_one_short_cycle_for_each_component) {
    Fixture *project = open_fixture("import \"c\"");
    write_file(project, "a/a.sec", "module a\nimport \"b\"\nimport \"c\"\n");
    write_file(project, "b/b.sec", "module b\nimport \"c\"\n");
    write_file(project, "c/c.sec", "module c\nimport \"a\"\n");
    Result result = check(project);
    assert_errors(result, "modules.import-cycle@3");
    assert_mentions(result, "`c` imports `a`");
    cr_assert_null(strstr(result.diagnostics, "`b`"));
    close_fixture(project);
}

Test(cycle, a_long_chain_is_valid_and_a_long_cycle_is_abridged) {
    int length = __has_feature(address_sanitizer) ? 3000 : 100000;
    Fixture *project = open_fixture("");
    TextBuffer text = {.arena = &project->arena};
    text_append(&text, TEXT("module main\n"));
    for (int i = 0; i < length; i++) text_appendf(&text, "let S%d: int := S%d + 1\n", i, i + 1);
    text_appendf(&text, "let S%d: int := 0\n", length);
    write_file(project, "main.sec", text_finish(&text).bytes);
    assert_value(project, "S0", format(project, "%d", length));
    replace_text(project, ":= 0", ":= S0");
    Result result = check(project);
    assert_errors(result, "cte.dependency-cycle@2");
    cr_assert_lt(strlen(result.diagnostics), 10000);
    cr_assert_gt(result.answer.diagnostics.items[0].remarks.count, (size_t)length);
    close_fixture(project);
}
