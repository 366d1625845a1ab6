// One mistake gives one error, on its own line, and leaves the rest of the file as it was.
#include "fixture.h"

// The names of the items, with `!` after those that have errors and `/` before members.
static void expect_outline(const char *source, size_t error_count, const char *outline) {
    Fixture fixture = {0};
    ParsedFile file = fixture_parse(&fixture, text_of(source));
    TextBuffer names = {.arena = &fixture.arena};
    FOR_EACH (item, file.items) {
        const Node *name = node_child(tree_root(item->header.tree), ITEM_NAME);
        text_appendf(&names, "%s%s%s%s", names.size ? " " : "", item->parent >= 0 ? "/" : "",
                     node_present(name) ? symbol_text(&fixture.interner, name->text).bytes : "-",
                     item->has_errors ? "!" : "");
    }
    cr_expect_str_eq(text_finish(&names).bytes, outline, "%s\ngave %s", source, text_finish(&names).bytes);
    cr_expect_eq(file.errors.count, error_count, "%s\ngave %zu errors", source, file.errors.count);
    fixture_free(&fixture);
}

Test(recovery, an_unfinished_line_is_blamed_rather_than_the_next) {
    expect_statement_error("let a := 1 +¦", DIAG_SYNTAX, "expected an expression, found the keyword `let`");
    expect_statement_error("a.¦", DIAG_SYNTAX, "member's name");
    expect_statement_error("f(a, g(b)¦", DIAG_UNCLOSED_BRACKET, "expected `,` or `)`");
    expect_statement_error("f(a,¦", DIAG_UNCLOSED_BRACKET, "expected `)`");
    expect_item_error("type A struct {\n    B: int¦\n    C: int,\n}", DIAG_SYNTAX, "commas");
    expect_statement_error("f(\n        a,\n        ¦/ b,\n    )", DIAG_SYNTAX, "found `/`");
}

Test(recovery, a_missing_closing_brace_is_found_by_indentation) {
    expect_item_error("fn F() void {\n    f()¦\n", DIAG_UNCLOSED_BRACKET, "expected `}`");
    expect_statement_error("if a {\n        f()¦", DIAG_UNCLOSED_BRACKET, "expected `}`");
    expect_statement_error("match a {\n        A => {\n            f()¦\n        B => 1\n    }", DIAG_UNCLOSED_BRACKET,
                           "found `B`");
    expect_outline("module m\nfn A() void {\n    if a {\n        f()\n}\nfn B() void {}", 1, "m A! B");
    expect_outline("module m\nfn A() void {\nfn B() void {}", 1, "m A! B");
    expect_outline("module m\nimpl T {\n    fn A() void {\n        f()\n    fn B() void {}\n}\nlet c := 1", 1,
                   "m - /A! /B c");
    expect_outline("module m\ntype A struct {\n    B: int,\n\n@a\nfn C() void {}", 1, "m A! C");
}

Test(recovery, the_unclosed_bracket_is_the_related_place) {
    Fixture fixture = {0};
    const char *source = "module m\nfn A() void {\n    if a {\n        f()\n}\n";
    ParsedFile file = fixture_parse(&fixture, text_of(source));
    cr_assert_eq(file.errors.count, 1);
    cr_expect_eq(file.errors.items[0].related_start, strrchr(source, '{') - source);
    cr_expect(symbol_is(file.errors.items[0].related, "this `{` is never closed"));
    fixture_free(&fixture);
}

Test(recovery, a_stray_closing_bracket_closes_nothing) {
    expect_statement_error("if a¦\n        return\n    }", DIAG_SYNTAX, "expected `{`");
    expect_statement_error("f()\n    ¦}", DIAG_SYNTAX, "no bracket is open");
    expect_statement_error("f(a)¦)", DIAG_SYNTAX, "no bracket is open");
    expect_item_error("¦}", DIAG_SYNTAX, "no bracket is open");
}

Test(recovery, braces_taken_for_the_wrong_construct_give_one_error) {
    expect_item_error("fn F() Result[T, E ¦{\n    let a := 1\n    return a\n}", DIAG_UNCLOSED_BRACKET, "`]`");
    expect_statement_error("f() {\n        A ¦=> 1\n        B => 2\n    }", DIAG_SYNTAX, "`=>`");
    expect_statement_error("a < b {\n        ¦let c := 1\n        return c\n    }", DIAG_SYNTAX, "`let`");
    expect_item_error("impl T¦\n    fn A() void {}\n}", DIAG_SYNTAX, "`{`");
}

Test(recovery, each_broken_statement_and_member_is_reported) {
    expect_outline("module m\nfn A() void {\n    f(+)\n    g()\n    let := 1\n}\nfn B() void {}", 2, "m A! B");
    expect_outline("module m\ntype A struct {\n    B int,\n    C: ,\n}\nfn D() void {}", 2, "m A! D");
    expect_outline("module m\nimpl T {\n    fn A(a) void {}\n    fn B() void {}\n}", 1, "m - /A! /B");
    expect_outline("module m\nlet a := 1\nlet b := 3kg\nlet c := 1", 1, "m a b! c");
}

Test(recovery, an_item_without_a_name_is_left_out) {
    expect_outline("module m\nfn (a: int) void {}\nfn B() void {}", 1, "m B");
    expect_outline("module m\nimpl T {\n    fn () void {}\n    fn B() void {}\n}", 1, "m -! /B");
}

Test(recovery, an_unfinished_expression_keeps_what_was_written) {
    Fixture fixture = {0};
    ParsedFile file = fixture_parse(&fixture, TEXT("module m\ntest \"t\" {\n    let a := b.\n    return\n}"));
    cr_expect_str_eq(fixture_dump(&fixture, &file),
                     "(module [] m [])\n"
                     "(test:body [] t []) = (block (let - (binder a - (member b (error)))) (return -))\n");
    fixture_free(&fixture);
}
