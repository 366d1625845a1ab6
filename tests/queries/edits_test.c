// Each kind of edit checks again only what reads the item that it changes.
#include "fixture.h"

static Fixture *open_shapes(void) {
    Fixture *project =
        open_fixture("type Box struct { Width: int }", "fn Pick[T](x: T) T { return x }", "fn Side() int { return 6 }",
                     "fn Area() int { return Side() * Side() }", "fn Boxed() int { return Box { Width: 2 }.Width }",
                     "fn main() int { return Area() + Boxed() + Pick(1) }");
    assert_clean(build(project));
    return project;
}

static void assert_edit(const char *old, const char *replacement, const char *bodies, uint64_t functions) {
    Fixture *project = open_shapes();
    replace_text(project, old, replacement);
    Result result = build(project);
    assert_clean(result);
    cr_assert_str_eq(result.bodies, bodies);
    cr_assert_eq(times_run(result, QUERY_residual_function), functions, "%d",
                 (int)times_run(result, QUERY_residual_function));
    assert_equals_cold(project, result);
    close_fixture(project);
}

Test(edits, a_function_grows) {
    assert_edit("return 6", "let half := 3\n    return half + half", "Side", 1);
}

// Parameters are part of an item's identity, so the old `Side` is visited too, and found to be gone.
Test(edits, a_signature_changes) {
    assert_edit("fn Side() int { return 6 }\nfn Area() int { return Side() * Side() }",
                "fn Side(n: int) int { return n }\nfn Area() int { return Side(2) * Side(3) }", "Area Side Side", 2);
}

Test(edits, a_function_is_added) {
    assert_edit("fn Side()", "fn Added() int { return 0 }\nfn Side()", "Added", 0);
}

Test(edits, a_field_is_added) {
    assert_edit("Width: int }", "Width: int, Depth: int }", "Boxed", 1);
}

Test(edits, a_generic_body_changes) {
    assert_edit("{ return x }", "{\n    let y :<- x\n    return y\n}", "Pick", 1);
}

// A request's work is counted in the queries that it runs, so this is the same on any machine.
static uint64_t cost_of_an_edit(int modules) {
    Fixture *project = open_fixture("import \"m1\"", "fn main() int { return m1.Next() }");
    write_file(project, "hub/hub.sec", "module hub\nfn One() int { return 1 }\n");
    for (int i = 1; i < modules; i++) {
        write_file(
            project, format(project, "m%d/m.sec", i),
            format(project,
                   "module m%d\nimport \"hub\"\nimport \"m%d\"\nfn Next() int { return hub.One() + m%d.Next() }\n", i,
                   i + 1, i + 1));
    }
    write_file(project, format(project, "m%d/m.sec", modules),
               format(project, "module m%d\nfn Next() int { return 0 }\n", modules));
    assert_clean(build(project));
    replace_text(project, "return 1 }", "return 2 }");
    Result result = build(project);
    cr_assert_str_eq(result.bodies, "One");
    uint64_t executed = result.answer.stats.queries_executed;
    close_fixture(project);
    return executed;
}

Test(edits, a_widely_imported_body_costs_the_same_at_ten_times_the_size) {
    cr_assert_eq(cost_of_an_edit(5), cost_of_an_edit(50));
}

// The static's data is made twice more while its file's code, which ends up as it was, is not asked for.
Test(edits, a_written_static_that_changes_and_changes_back_keeps_its_bytes) {
    Fixture *project = open_fixture("let mut Count: uint8[3] := [1, 2, 3]", "fn main() int {", "    Count[0] += 1",
                                    "    return 0", "}");
    assert_clean(build(project));
    const char *const versions[] = {"[1, 2, 3]", "[4, 5, 6]", "[7, 8, 9]", "[1, 2, 3]"};
    for (size_t i = 1; i < COUNT_OF(versions); i++) {
        replace_text(project, versions[i - 1], versions[i]);
        assert_clean(check(project));
    }
    const CodeData *data = data_named(build(project), "main.Count");
    cr_assert(data && data->is_mutable && data->bytes.count == 3);
    cr_assert_arr_eq(data->bytes.items, "\1\2\3", 3);
    close_fixture(project);
}

Test(edits, the_last_file_of_a_built_program_goes_and_comes_back) {
    Fixture *project = open_fixture("fn main() int { return 0 }");
    assert_clean(build(project));
    remove_file(project, "main.sec");
    assert_mentions(build(project), "has no `.sec` file");
    write_file(project, "main.sec", "module main\nfn main() int { return 1 }\n");
    assert_clean(build(project));
    close_fixture(project);
}
