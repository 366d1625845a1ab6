// The shape and the size of the Semantic IR. What it computes is tested by the conformance cases.
#include "fixture.h"

static size_t count_ops(const CodeFunction *function, IrOp op) {
    size_t count = 0;
    FOR_EACH (instruction, function->ir.code) count += instruction->op == op;
    return count;
}

static size_t count_slots(const CodeFunction *function) {
    size_t count = 0;
    FOR_EACH (entry, function->ir.registers) count += entry->kind == REGISTER_SLOT;
    return count;
}

// A project whose `Long` is `count` copies of a statement, with each `#` replaced by the copy's number.
static Fixture *open_repeated(const char *statement, size_t count) {
    Fixture *project = open_fixture("");
    TextBuffer text = {.arena = &project->arena};
    text_append(&text, TEXT("module main\nfn Text() string { return \"a\" }\nfn Long(key: int) int {\n"));
    for (size_t i = 0; i < count; i++) {
        for (const char *letter = statement; *letter; letter++) {
            text_append(&text, *letter == '#' ? text_of(format(project, "%zu", i)) : (Text){letter, 1});
        }
    }
    text_append(&text, TEXT("return 0 }\nfn main() int { return Long(1) }\n"));
    write_file(project, "main.sec", text_finish(&text).bytes);
    return project;
}

Test(ir, a_function_that_owns_nothing_needs_no_memory_and_no_call) {
    Fixture *project = open_fixture("fn Sum(items: ref int[]) int {", "let mut total := 0",
                                    "for i in 0..<items.Len { total += items[i] % 7 }", "return total }",
                                    "fn main() int { return Sum([1, 2]) }");
    const CodeFunction *sum = function_named(build(project), "main.Sum");
    cr_assert_eq(count_slots(sum), 0);
    cr_assert_eq(count_ops(sum, IR_CALL), 0);
    cr_assert_eq(count_ops(sum, IR_BRANCH), 1);
    cr_assert_eq(count_ops(sum, IR_SEQUENCE_ELEMENT), 1);
    size_t checks = 0;
    FOR_EACH (instruction, sum->ir.code) checks += instruction->flags & IR_CHECKED;
    cr_assert_eq(checks, 2, "the index and the sum, but neither the counter nor the remainder");
    close_fixture(project);
}

Test(ir, exits_share_the_code_that_destroys_locals) {
    enum { LOCALS = 200 };
    Fixture *project = open_repeated("let text# := Text()\nif key == # { return # }\n", LOCALS);
    // One call makes each local, and one releases it.
    cr_assert_eq(count_ops(function_named(build(project), "main.Long"), IR_CALL), 2 * LOCALS);
    close_fixture(project);
}

Test(ir, the_frame_does_not_grow_with_the_number_of_statements) {
    const char *statement = "if Text() == \"b\" { return 1 }\n";
    Fixture *shorter = open_repeated(statement, 500);
    Fixture *longer = open_repeated(statement, 1000);
    cr_assert_eq(count_slots(function_named(build(longer), "main.Long")),
                 count_slots(function_named(build(shorter), "main.Long")));
    close_fixture(shorter);
    close_fixture(longer);
}

static bool calls_the_heap(const CodeFunction *function) {
    FOR_EACH (symbol, function->symbols) {
        if (text_ends_with(symbol->name, TEXT("_HeapAllocate"))) return true;
    }
    return false;
}

Test(ir, only_a_closure_that_escapes_is_made_on_the_heap) {
    Fixture *project = open_fixture("fn Apply(f: fn() int) int { return f() }",
                                    "fn Passes(n: int) int { return Apply(capture(n) fn() int { return n }) }",
                                    "fn Gives(n: int) fn() int { return capture(n) fn() int { return n } }",
                                    "fn main() int { return Passes(1) + Gives(2)() }");
    Result result = build(project);
    cr_assert_not(calls_the_heap(function_named(result, "main.Passes")));
    cr_assert(calls_the_heap(function_named(result, "main.Gives")));
    close_fixture(project);
}

Test(ir, only_an_error_that_is_too_large_is_widened_on_the_heap) {
    Fixture *project = open_fixture(
        "type Small union error { Missing(string) }", "type Large union error { Inner(error) }",
        "fn First() error { return Small.Missing(\"a\") }", "fn Second() error { return Large.Inner(First()) }",
        "fn main() int { discard Second()", "return 0 }");
    Result result = build(project);
    cr_assert_not(calls_the_heap(function_named(result, "main.First")));
    cr_assert(calls_the_heap(function_named(result, "main.Second")));
    close_fixture(project);
}
