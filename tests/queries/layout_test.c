// Sizes on each width, explicit layout, and the bytes that statics get on the target.
#include "fixture.h"

Test(layout, sizes_follow_the_target) {
    static const struct {
        const char *type, *wide, *narrow;
    } SIZES[] = {
        {"struct { On: bool, At: uint64, Unit: uint16, N: int }", "32", "24"},
        {"struct pack(1) { Op: byte, Len: uint32, Sum: uint16 }", "7", "7"},
        {"struct pack(2) { Op: byte, Len: uint32, Sum: uint16 }", "8", "8"},
        {"struct pack(1) minAlign(4) { Op: byte, Len: uint32, Sum: uint16 }", "8", "8"},
        {"struct { Key: uint16, Val: uint32 byteOffset(12), End: byte }", "20", "20"},
        {"struct pack(1) { Op: byte, Inner: Aligned[1] }", "32", "32"},
        {"struct {}", "0", "0"},
        {"struct { Tag: byte, Wide: int128 }", "32", "24"},
        {"struct { Text: Option[string] }", "32", "16"},
        {"struct { Call: fn() void }", "16", "8"},
        {"union { Small(byte), Large { A: byte, B: int } }", "24", "12"},
    };
    Fixture *project = open_fixture("type Aligned struct { Cell: byte minAlign(16) }");
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        write_file(project, "sample.sec", format(project, "module main\ntype Sample %s\n", SIZES[i].type));
        project->request.platform = platform_named(TEXT("linux-amd64"));
        assert_value(project, "Sample.SizeOf", SIZES[i].wide);
        project->request.platform = platform_named(TEXT("linux-armv7"));
        assert_value(project, "Sample.SizeOf", SIZES[i].narrow);
    }
    close_fixture(project);
}

Test(layout, unsuitable_modifiers_are_refused) {
    static const char *const TYPES[] = {
        "struct pack(3) { A: int }",         "struct pack(0) { A: int }",
        "struct minAlign(8192) { A: int }",  "struct pack(true) { A: int }",

        "struct { A: int32 byteOffset(2) }", "struct { A: int, B: byte byteOffset(4) }",
        "struct { A: byte byteOffset(-1) }",
    };
    Fixture *project = open_fixture("");
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        write_file(project, "main.sec", format(project, "module main\ntype Sample %s\n", TYPES[i]));
        assert_errors(check(project), "layout.invalid-modifier@2");
    }
    close_fixture(project);
}

Test(layout, only_a_misaligned_field_cannot_be_referred_to) {
    Fixture *project =
        open_fixture("type Tight struct pack(1) { Op: byte, Size: uint32 }", "fn Look(tight: Tight) void {",
                     "let op := ref tight.Op", "let size := ref tight.Size }");
    assert_errors(check(project), "layout.misaligned-reference@5");
    close_fixture(project);
}

Test(layout, the_size_limit_is_the_targets) {
    Fixture *project = open_fixture(
        "type Plane struct { Cells: int64[1 << 28] }", "type Halves struct { A: byte[1 << 30], B: byte[1 << 30] }",
        "fn Twice[T]() uint { return T[2].SizeOf }", "fn Use() uint { return Twice[byte[1 << 30]]() }");
    assert_clean(check(project));
    project->request.platform = platform_named(TEXT("linux-armv7"));
    assert_errors(check(project), "layout.too-large@2 layout.too-large@3 layout.too-large@4");
    close_fixture(project);
}

Test(layout, a_failure_deep_in_a_chain_of_types_is_gathered_once) {
    enum { LENGTH = 1000 };
    Fixture *project = open_fixture("type T0 struct { Cells: int32[1 << 62] }");
    TextBuffer text = {.arena = &project->arena};
    text_append(&text, TEXT("module main\n"));
    for (int i = 1; i < LENGTH; i++) text_appendf(&text, "type T%d struct { Inner: T%d }\n", i, i - 1);
    write_file(project, "chain.sec", text_finish(&text).bytes);
    Result result = check(project);
    assert_errors(result, "layout.too-large@2");
    cr_assert_lt(result.answer.stats.queries_reused, 100 * LENGTH);
    close_fixture(project);
}

static Fixture *open_records(const char *platform) {
    Fixture *project = open_fixture(
        "type Record struct { Name: string, Code: uint16 }",
        "let Records := [Record { Name: \"ab\", Code: 0x0102 }, Record { Name: \"ab\", Code: 3 }]",
        "let Last: ref uint16 := ref Records[1].Code", "fn main() int { if *Last == 3 { return 0 }\nreturn 1 }");
    project->request.platform = platform_named(text_of(platform));
    return project;
}

Test(materialize, bytes_and_addresses_are_the_targets) {
    Fixture *project = open_records("linux-armv7");
    Result result = build(project);
    assert_clean(result);
    const CodeData *records = data_named(result, "main.Records");
    cr_assert_eq(records->size, 32);
    cr_assert_arr_eq(records->bytes.items, "\0\0\0\0\2\0\0\0\0\0\0\0\2\1\0\0", 16);
    cr_assert_eq(records->relocations.count, 2);
    cr_assert_eq(records->relocations.items[1].offset, 16);
    cr_assert_eq(data_named(result, records->relocations.items[1].symbol.bytes)->size, 2);
    cr_assert_eq(data_named(result, "main.Last")->relocations.items[0].addend, 28);
    close_fixture(project);
}

Test(materialize, byte_order_is_the_targets) {
    Fixture *project = open_records("linux-s390x");
    Result result = build(project);
    assert_clean(result);
    cr_assert_arr_eq(data_named(result, "main.Records")->bytes.items + 15, "\2\0\0\0\0\0\0\0\0\1\2", 11);
    close_fixture(project);
}

Test(materialize, the_path_to_what_cannot_be_stored_is_named) {
    Fixture *project =
        open_fixture("type Shelf struct { Items: list[int, 4] }", "fn Stock() Shelf[2] { let mut shelves: Shelf[2]",
                     "discard shelves[1].Items.Append(1)", "return <-shelves }", "let Shop := Stock()");
    Result result = check(project);
    assert_errors(result, "cte.not-materializable@6");
    assert_mentions(result, "`Shop[1].Items` is a `list[int, 4]` that is not empty");
    close_fixture(project);
}
