// Warm equals cold: seeded histories of edits, plans and requests, each compared with a new database.
#include "fixture.h"

enum { SEEDS = 6, STEPS = 40, MOST_CHOICES = 5 };

// A program is one choice for each line. The first choices make a valid one; the others may close cycles, fail,
// break their users or not parse.
static const struct {
    int file;
    const char *choices[MOST_CHOICES];
} LINES[] = {
    {0, {"import \"shapes\"", "\n// moved\nimport \"shapes\"", ""}},
    {0,
     {"let A: uint := B + 1", "let A := B + 1", "let A: uint := Row.SizeOf", "let A: uint := 12 / C",
      "let A: uint := 3"}},
    {0, {"let B: uint := Twice(C)", "let B := A", "let B: uint := shapes.Side", "let B: uint := 4"}},
    {0, {"let C: uint := 2", "let C: uint := 0", "let C: uint := 1 + 1", "let mut C: uint := 2", "let C := true"}},
    {0,
     {"fn Twice(n: uint) uint { return n * 2 }", "fn Twice(n: uint) uint {\nreturn n + n }",
      "fn Twice(n: uint) uint { if n == 0 { return A }\nreturn n }", "fn Twice(n: uint) uint { return ( }"}},
    {1,
     {"type Row struct { Cells: int16[A] }", "type Row struct pack(C) { Cells: int16[3] }",
      "type Row struct { Cells: int16[2], Next: Box[Row] }", "\ntype Row struct { Name: string, Cells: int16[B] }"}},
    {1,
     {"type Box[T] struct { Item: T }", "type Box[T] struct { Item: RawPtr[T] }",
      "type Box[T] struct { Item: T[8 / (T.SizeOf - 1)] }"}},
    {1, {"fn Measure[T]() uint { return Box[T].SizeOf }", "fn Measure[T]() uint { return T.SizeOf + A }", ""}},
    {1, {"enum Level { Low, High = 5 }", "enum Level uint { Low, High = B + 1 }", "enum Level { High }"}},
    {0, {"let Label := \"a\"", "let Label := \"a\" + \"b\"", "\nlet Label := shapes.Name"}},
    {0,
     {"fn main() int { if Measure[Row]() > A + Label.Len { return 1 }\nreturn 0 }",
      "fn main() int { if Measure[bool]() == shapes.Side { return int(Level.High) }\nreturn 2 }",
      "fn main() int { let mut row: Row\nrow.Cells[1] = 4\nreturn int(row.Cells[1]) }"}},
    {2, {"let Side: uint := _Unit()", "let Side: uint := 7", "let Side: uint := Side"}},
    {2, {"fn _Unit() uint { return 7 }", "// moved\nfn _Unit() uint { return 8 }", "fn _Unit() uint { panic \"no\" }"}},
    {2, {"let Name := \"square\"", "let Name := \"a\""}},
};

typedef struct {
    Fixture *project;
    uint64_t random;
    unsigned chosen[COUNT_OF(LINES)];
} History;

static unsigned below(History *history, size_t bound) {
    history->random = history->random * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((history->random >> 33) % bound);
}

static void write_program(History *history) {
    static const char *const FILES[][2] = {
        {"main.sec", "main"}, {"types.sec", "main"}, {"shapes/shapes.sec", "shapes"}};
    for (int file = 0; file < (int)COUNT_OF(FILES); file++) {
        TextBuffer text = {.arena = &history->project->arena};
        text_appendf(&text, "module %s\n", FILES[file][1]);
        for (size_t i = 0; i < COUNT_OF(LINES); i++) {
            if (LINES[i].file == file) text_appendf(&text, "%s\n", LINES[i].choices[history->chosen[i]]);
        }
        write_file(history->project, FILES[file][0], text_finish(&text).bytes);
    }
}

// Lines drift back to their first choice, so that the program is often valid.
static void edit(History *history) {
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        if (!below(history, 3)) history->chosen[i] = 0;
    }
    size_t line = below(history, COUNT_OF(LINES));
    size_t choices = 1;
    while (choices < MOST_CHOICES && LINES[line].choices[choices]) choices++;
    history->chosen[line] = 1 + below(history, choices - 1);
    write_program(history);
    if (!below(history, 12)) remove_file(history->project, "shapes/shapes.sec");
}

static Result ask_something(History *history) {
    static const char *const EXPRESSIONS[] = {"A", "Row.SizeOf + B", "Label", "Level.High"};
    Fixture *project = history->project;
    project->request.platform = platform_named(below(history, 4) ? TEXT("linux-amd64") : TEXT("linux-armv7"));
    project->request.budgets[BUDGET_DEPTH] = below(history, 10) ? 100 : 1;
    switch (below(history, 4)) {
    case 0: return check(project);
    case 1: return evaluate(project, EXPRESSIONS[below(history, COUNT_OF(EXPRESSIONS))]);
    default: return build(project);
    }
}

Test(history, warm_equals_cold) {
    size_t valid = 0;
    size_t cyclic = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        History history = {.project = open_fixture(""), .random = seed};
        write_program(&history);
        assert_clean(build(history.project));
        for (int step = 0; step < STEPS; step++) {
            edit(&history);
            Result warm = ask_something(&history);
            assert_equals_cold(history.project, warm);
            cr_assert_neq(warm.status, 4, "%s", warm.diagnostics);
            valid += !warm.status;
            cyclic += strstr(warm.errors, "cycle") != NULL;
        }
        close_fixture(history.project);
    }
    cr_assert_gt(valid, SEEDS * STEPS / 8);
    cr_assert_gt(cyclic, SEEDS);
}
