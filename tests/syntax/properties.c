// What holds for every edit of a program that uses most of the grammar.
#include "fixture.h"

static const char sample[] =
    "@target(os: \"linux\")\n"
    "module sample\n"
    "import (\n    \"io\"\n    u \"units\"\n)\n"
    "@cAlias(name: \"c::a\", target: c::fn(c::int, ...) void)\n"
    "type Level int range 0..<9 even in [2, 4] default 2\n"
    "type Pair[T: A & B] struct pack(1) {\n    Left: T minAlign(2) `l`,\n    Right: <m/s^2>,\n}\n"
    "type Shape union {\n    Dot default\n    Line(int)\n    Box { W: int, H: int }\n}\n"
    "enum Color: uint8 { Red = 1, Green }\n"
    "type Port register[8] msb-first {\n    On: bit read-only\n    _: bit[7]\n}\n"
    "hardware region Ram { base: 0x10, widths: [8] }\n"
    "unit ft decimal physical\n"
    "impl <ft> {\n    Scale: 3048 / 1e4\n    Dimension: [length^1]\n}\n"
    "unsafe extern \"C\" fn printf(text: RawPtr[c::char], ...) c::int\n"
    "int[2] mut: first, second := [1, 2]\n"
    "interface Sized {\n    mut fn Grow() void\n    property Size: int { get try set v }\n}\n"
    "impl Pair[T] implements Sized {\n"
    "    init(->left: T) Failure { self.Left <- left }\n"
    "    property Size: int {\n        get { return 9<kg>>=1<kg> }\n    }\n"
    "}\n"
    "fn Run[...P](values: ...P) Result[int, E] require(task) {\n"
    "    let mut a := Pair[int] { Left: 'é', rest... }, b: ref T[] <- c\n"
    "    float (d := 1.5g, e := a x b)\n"
    "    for i, ref v in 0..<n step 2 {\n"
    "        if a is Some(v) && v not in 1..3 {\n            continue\n        } else if b {}\n"
    "        *p.q[1..] += try f($\"a{b + 1}\\n\") { Err(E.V(_)) => return 0 }\n"
    "    }\n"
    "    switch a {\n    case 1, > 2:\n        a++\n    default:\n        panic \"no\"\n    }\n"
    "    select {\n        v := c.Get() => {}\n        after 5<ms> => { join h }\n    }\n"
    "    asm { \"nop\" inputs: rdi(a) outputs: rax(r) clobbers: cc }\n"
    "    @noPanic let g := capture(<-a) fn(n: int) int { return unsafe h(bit[3](n)) }\n"
    "    let h := spawn thread { Stack: 1 } g(new T(2))\n    detach h discard\n"
    "    return match a {\n        Box { W, H: h } where W > h => 1\n        _ => { 2 }\n    }\n"
    "}\n"
    "test \"runs\" { assert Run(), \"ran\" }\n";

static size_t random_below(uint64_t *seed, size_t bound) {
    ++*seed;
    return hash_bytes(seed, sizeof *seed, 0) % bound;
}

static bool trees_equal(Tree left, Tree right) {
    return left.count == right.count &&
           (!left.count || memcmp(left.items, right.items, left.count * sizeof(Node)) == 0);
}

static Text splice(Arena *arena, Text text, size_t at, size_t removed, Text inserted) {
    TextBuffer out = {.arena = arena};
    text_append(&out, (Text){text.bytes, at});
    text_append(&out, inserted);
    text_append(&out, (Text){text.bytes + at + removed, text.size - at - removed});
    return text_finish(&out);
}

Test(properties, comments_blank_lines_and_line_endings_change_no_node) {
    static const char *const line_ends[] = {"\r\n", "\r", "\n\n\t", " // note\n", " /* a\n/* b */ */ "};
    Fixture fixture = {0};
    ParsedFile clean = fixture_parse(&fixture, text_of(sample));
    cr_assert_eq(clean.errors.count, 0);
    for (uint64_t round = 0, seed = 0; round < 20; round++) {
        TextBuffer source = {.arena = &fixture.arena};
        text_append(&source, TEXT("\uFEFF"));
        for (const char *byte = sample; *byte; byte++) {
            const char *line_end = line_ends[random_below(&seed, COUNT_OF(line_ends))];
            text_append(&source, *byte == '\n' ? text_of(line_end) : (Text){byte, 1});
            if (*byte == ',') text_append(&source, TEXT("/**/"));
        }
        ParsedFile file = fixture_parse(&fixture, text_finish(&source));
        cr_assert_eq(file.errors.count, 0);
        cr_assert_eq(file.items.count, clean.items.count);
        for (size_t index = 0; index < file.items.count; index++) {
            cr_assert(trees_equal(file.items.items[index].header.tree, clean.items.items[index].header.tree));
            cr_assert(trees_equal(file.items.items[index].body.tree, clean.items.items[index].body.tree));
        }
    }
    fixture_free(&fixture);
}

Test(properties, deleting_a_character_of_a_body_changes_no_header) {
    Fixture fixture = {0};
    ParsedFile clean = fixture_parse(&fixture, text_of(sample));
    for (const char *byte = strstr(sample, "let mut a"); byte < strstr(sample, "\ntest "); byte++) {
        Fixture edit = {0};
        ParsedFile file =
            fixture_parse(&edit, splice(&edit.arena, text_of(sample), (size_t)(byte - sample), 1, TEXT("")));
        bool equal = file.items.count == clean.items.count;
        for (size_t index = 0; equal && index < file.items.count; index++) {
            equal = trees_equal(file.items.items[index].header.tree, clean.items.items[index].header.tree);
        }
        cr_assert(equal, "after deleting the start of `%.20s`", byte);
        fixture_free(&edit);
    }
    fixture_free(&fixture);
}

// In the two tests below, fixture_parse checks the shape and the spans of each tree.

Test(properties, every_prefix_gives_well_formed_trees) {
    for (size_t size = 0; size < sizeof sample; size++) {
        Fixture fixture = {0};
        fixture_parse(&fixture, (Text){sample, size});
        fixture_free(&fixture);
    }
}

static Text mutate(Arena *arena, Text text, uint64_t *seed) {
    size_t at = random_below(seed, text.size);
    size_t removed = random_below(seed, 2) ? random_below(seed, 12) % (text.size - at) : 0;
    char byte = (char)random_below(seed, 256);
    Text piece = {sample + random_below(seed, sizeof sample - 16), random_below(seed, 16)};
    return splice(arena, text, at, removed, random_below(seed, 4) ? piece : (Text){&byte, 1});
}

Test(properties, random_edits_give_well_formed_trees) {
    enum { ROUNDS = 4000 };
    size_t broken = 0;
    for (uint64_t round = 0, seed = 0; round < ROUNDS; round++) {
        Fixture fixture = {0};
        Text source = text_of(sample);
        for (size_t edits = 1 + random_below(&seed, 8); edits; edits--) source = mutate(&fixture.arena, source, &seed);
        broken += fixture_parse(&fixture, source).errors.count > 0;
        fixture_free(&fixture);
    }
    cr_expect_gt(broken, ROUNDS / 2);
}
