// What is nesting and is limited, and what is only long and is not.
#include "fixture.h"

#include <sys/mman.h>

// A source is `start`, `count` times `before`, `middle`, `count` times `after`, and `end`.
typedef struct {
    const char *start, *before, *middle, *after, *end;
} Pattern;

static ParsedFile parse_repeated(Fixture *fixture, Pattern pattern, size_t count) {
    TextBuffer source = {.arena = &fixture->arena};
    text_appendf(&source, "module m\n%s", pattern.start);
    for (size_t index = 0; index < count; index++) text_append(&source, text_of(pattern.before));
    text_append(&source, text_of(pattern.middle));
    for (size_t index = 0; index < count; index++) text_append(&source, text_of(pattern.after));
    text_appendf(&source, "%s\nfn Last() void {}", pattern.end);
    return fixture_parse(fixture, text_finish(&source));
}

static void expect_errors(Pattern pattern, size_t count, size_t error_count) {
    Fixture fixture = {0};
    ParsedFile file = parse_repeated(&fixture, pattern, count);
    cr_expect_eq(file.errors.count, error_count, "%zu times `%s` gave %zu errors", count, pattern.before,
                 file.errors.count);
    FOR_EACH (error, file.errors) cr_expect_eq(error->code, DIAG_SYNTAX_LIMIT, "`%s`", pattern.before);
    const ParsedItem *last = &file.items.items[file.items.count - 1];
    cr_expect(symbol_is(node_child(tree_root(last->header.tree), ITEM_NAME)->text, "Last") && !last->has_errors);
    fixture_free(&fixture);
}

Test(limits, nesting_is_accepted_up_to_the_limit_and_gets_one_error_past_it) {
    static const Pattern patterns[] = {
        {"let a := ", "(", "1", ")", ""},
        {"let a := ", "[", "1", "]", ""},
        {"let a := ", "f(", "1", ")", ""},
        {"let a := ", "a[", "1", "]", ""},
        {"let a := ", "!", "a", "", ""},
        {"let a := ", "try ", "a", "", ""},
        {"let a := ", "spawn ", "a", "", ""},
        {"let a := ", "P { X: ", "1", "}", ""},
        {"let a := ", "$\"{", "1", "}\"", ""},
        {"let a := ", "match ", "a", " { A => 1 }", ""},
        {"let a := ", "fn() T { return ", "1", "}", ""},
        {"let a := 1<", "(", "m", ")", ">"},
        {"let a: ", "ref ", "T", "", ""},
        {"let a: ", "fn() ", "T", "", ""},
        {"let a: ", "list[", "T", "]", ""},
        {"fn F() void ", "{\nf()\n", "", "}\n", ""},
        {"", "impl T {\n", "", "}\n", ""},
    };
    for (size_t index = 0; index < COUNT_OF(patterns); index++) {
        expect_errors(patterns[index], PARSE_NESTING_LIMIT - 1, 0);
        expect_errors(patterns[index], PARSE_NESTING_LIMIT + 1, 1);
        expect_errors(patterns[index], (size_t)PARSE_NESTING_LIMIT * 10, 1);
    }
    expect_errors(patterns[0], PARSE_NESTING_LIMIT, 0);
}

Test(limits, length_is_not_nesting) {
    expect_errors((Pattern){"let a := ", "1 + ", "1", "", ""}, 100000, 0);
    expect_errors((Pattern){"let a := a", ".f()", "", "", ""}, 100000, 0);
    expect_errors((Pattern){"let a := a", "\n* a", "", "", ""}, 100000, 0);
    expect_errors((Pattern){"let a := [", "1,", "", "", "]"}, 1000000, 0);
    expect_errors((Pattern){"let a := [", "$\"{a}\",", "", "", "]"}, 100000, 0);
    expect_errors((Pattern){"fn F() void {", "if a {} else ", "{}", "", "}"}, 100000, 0);
    expect_errors((Pattern){"fn F() void {", "a += 1\n", "", "", "}"}, 100000, 0);
}

Test(limits, repeating_a_type_cannot_multiply_without_bound) {
    expect_errors((Pattern){"fn F() void { ", "T[fn() T { ", "", " }]: a, b", "}"}, 40, 1);
    expect_errors((Pattern){"T[2]: a", ", a", "", "", ""}, 100000, 0);
}

Test(limits, a_file_past_the_size_limit_is_not_read) {
    Fixture fixture = {0};
    size_t size = (size_t)PARSE_SIZE_LIMIT + 1;
    void *zeros = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(zeros, MAP_FAILED);
    ParsedFile file = parse_file(&fixture.interner, &fixture.arena, (Text){zeros, size});
    cr_assert_eq(file.errors.count, 1);
    cr_expect_eq(file.errors.items[0].code, DIAG_SOURCE_TOO_LARGE);
    cr_expect_eq(file.line_starts.count, 1);
    munmap(zeros, size);
    fixture_free(&fixture);
}
