// Facts, mutability and reentrancy: what they do to the code, and what an edit costs.
#include "fixture.h"

#define INPUT "let mut Input := 0\nfn Next() int { Input += 1\nreturn Input }"

static size_t count_flagged(const CodeFunction *function, unsigned flag) {
    size_t count = 0;
    FOR_EACH (instruction, function->ir.code) count += (instruction->flags & flag) != 0;
    return count;
}

static uint64_t whole_program_runs(Result result) {
    return times_run(result, QUERY_program_roots) + times_run(result, QUERY_live_set) +
           times_run(result, QUERY_live_rules) + times_run(result, QUERY_live_reentrancy) +
           times_run(result, QUERY_live_in_file) + times_run(result, QUERY_shutdown_uses);
}

Test(folding, a_body_edit_that_changes_no_reference_runs_no_whole_program_query) {
    for (int optimizes = 0; optimizes < 2; optimizes++) {
        Fixture *project =
            open_fixture(INPUT, "type Guard struct { Step: int }", "impl Guard { free { Input += self.Step + 5 } }",
                         "let First := Guard { Step: 1 }", "let Second := Guard { Step: 2 }",
                         "fn Scale(n: int) int { return n * 3 }", "fn main() int { return Scale(Next()) }");
        project->request.optimizes = optimizes;
        cr_assert_gt(whole_program_runs(build(project)), 0);
        replace_text(project, "n * 3", "n * 4 + 1");
        replace_text(project, "+ 5", "- 6");
        Result after = build(project);
        assert_clean(after);
        cr_assert_eq(whole_program_runs(after), 0);
        cr_assert_eq(times_run(after, QUERY_residual_function), 2);
        close_fixture(project);
    }
}

Test(folding, a_debug_edit_pays_nothing_for_an_earlier_release_build) {
    Fixture *project = open_fixture("fn Seven() int { return 7 }", "fn main() int { return Seven() }");
    project->request.optimizes = true;
    cr_assert_null(function_named(build(project), "main.Seven"));
    project->request.optimizes = false;
    cr_assert_not_null(function_named(build(project), "main.Seven"));
    replace_text(project, "7", "8");
    Result after = build(project);
    cr_assert_eq(times_run(after, QUERY_residual_function), 1);
    cr_assert_eq(times_run(after, QUERY_folded_call) + times_run(after, QUERY_folded_references), 0);
    close_fixture(project);
}

Test(folding, equal_calls_are_evaluated_once) {
    Fixture *project =
        open_fixture(INPUT, "fn Cube(n: int) int { return n * n * n }", "fn Other() int { return Next() + Cube(2) }",
                     "fn main() int { return Other() + Cube(2) + Cube(2) }");
    assert_clean(analyse(project));
    replace_text(project, "n * n * n", "n * n");
    cr_assert_eq(times_run(analyse(project), QUERY_folded_call), 1);
    close_fixture(project);
}

Test(folding, its_budget_is_its_own) {
    Fixture *project = open_fixture("fn Sum(n: int) int { let mut sum := 0\nfor i in 0..<n { sum += i }\nreturn sum }",
                                    "fn main() int { return Sum(3000) }");
    project->request.budgets[BUDGET_STEPS] = 1000;
    cr_assert(strstr(analyse(project).text, "main.Sum dead"));
    replace_text(project, "3000", "3000000");
    cr_assert(strstr(analyse(project).text, "main.Sum live"));
    close_fixture(project);
}

Test(folding, checks_that_cannot_fail_go) {
    Fixture *project =
        open_fixture(INPUT, "let Table: int[4] := [1, 2, 3, 4]", "fn Safe(n: int) int { return Table[n & 3] / 2 >> 1 }",
                     "fn Risky(n: int) int { return Table[n & 7] / -1 >> n }",
                     "fn main() int { return Safe(Next()) | Risky(Next()) }");
    Result result = build(project);
    assert_clean(result);
    cr_assert_eq(count_flagged(function_named(result, "main.Safe"), IR_CHECKED), 0);
    cr_assert_eq(count_flagged(function_named(result, "main.Risky"), IR_CHECKED), 3);
    close_fixture(project);
}

Test(folding, a_static_is_read_only_until_a_live_path_writes_it) {
    Fixture *project = open_fixture(INPUT, "let mut Table: int[2] := [1, 2]", "fn Tune() void { Table[0] = 5 }",
                                    "fn main() int {", "return Table[Next()] }");
    Result result = build(project);
    cr_assert_not(data_named(result, "main.Table")->is_mutable);
    cr_assert(data_named(result, "main.Input")->is_mutable);
    replace_text(project, "return Table", "Tune()\nreturn Table");
    cr_assert(data_named(build(project), "main.Table")->is_mutable);
    close_fixture(project);
}

Test(folding, optimised_code_says_what_is_not_reentrant) {
    Fixture *project = open_fixture(INPUT, "fn Down(n: int) int { if n == 0 { return Next() }\nreturn Down(n - 1) }",
                                    "fn main() int { return Down(Next()) }");
    project->request.optimizes = true;
    Result result = build(project);
    cr_assert(function_named(result, "main.Next")->is_not_reentrant);
    cr_assert_not(function_named(result, "main.Down")->is_not_reentrant);
    cr_assert_not(function_named(result, "core._FlushOutput")->is_not_reentrant);
    close_fixture(project);
}

Test(folding, it_never_decides_validity) {
    Fixture *project =
        open_fixture(INPUT, "fn Never() bool { return false }", "fn Unused() uint8 { return bit[3](Next()) }",
                     "fn Low() uint8 { return bit[5](Next()) }", "fn main() int {",
                     "if Compiler.target().BitPreciseIntegers { return int(bit[6](Next())) }",
                     "if Never() { return int(Low()) }", "return int(bit[12](Next())) }");
    project->request.lacks_bit_precise_integers = true;
    const char *expected = "target.bit-precise-unsupported@7 target.bit-precise-unsupported@11";
    assert_errors(check(project), expected);
    assert_errors(analyse(project), expected);
    project->request.optimizes = true;
    Result result = build(project);
    assert_errors(result, expected);
    assert_mentions(result, "main.main -> main.Low");
    close_fixture(project);
}

enum { CHOICES = 3 };

static const char *const LINES[][CHOICES] = {
    {"let mut Flag := false", "let mut Flag := true", "let Flag := false"},
    {"let mut Level := 1", "let mut Level := 2", "// moved\nlet mut Level := 0"},
    {"let Held := Guard {}", "let Held := 0", "let mut Held := Guard {}"},
    {"type Guard struct {}\nimpl Guard { free { Raise() } }", "type Guard struct {}",
     "type Guard struct {}\nimpl Guard { free {} }"},
    {"fn Raise() void { if Flag { Level += 1 } }", "fn Raise() void { Level = Next() }", "fn Raise() void {}"},
    {"fn Pick(n: int) int { return n + Level }", "fn Pick(n: int) int { return 4 / (n - Level) }",
     "fn Pick(n: int) int { if n < 1 { return 0 }\nreturn Apply(Pick, n - 1) }"},
    {"fn Apply(f: fn(int) int, n: int) int { return f(n) }", "fn Apply(f: fn(int) int, n: int) int { return Pick(n) }",
     "fn Apply(f: fn(int) int, n: int) int { return n }"},
    {"fn main() int { if Pick(1) > 2 { Raise() }\nreturn 0 }", "fn main() int { return Apply(Pick, Next()) }",
     "fn main() int { Raise()\nreturn Pick(2) }"},
};

Test(folding, the_warm_report_equals_the_cold_one) {
    enum { STEPS = 80 };
    Fixture *project = open_fixture("");
    unsigned chosen[COUNT_OF(LINES)] = {0};
    uint64_t random = 1;
    size_t reentrant = 0;
    size_t mutable = 0;
    for (int step = 0; step < STEPS; step++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        chosen[(random >> 33) % COUNT_OF(LINES)] = (unsigned)(random >> 45) % CHOICES;
        const char *text = "module main\n" INPUT;
        for (size_t i = 0; i < COUNT_OF(LINES); i++) text = format(project, "%s\n%s", text, LINES[i][chosen[i]]);
        write_file(project, "main.sec", text);
        project->request.optimizes = random >> 55 & 1;
        project->request.never_folds = (random >> 56) % 4 == 0;
        Result warm = (random >> 60) % 3 ? analyse(project) : build(project);
        cr_assert_neq(warm.status, 4, "%s", warm.diagnostics);
        assert_equals_cold(project, warm);
        reentrant += strstr(warm.text, "main.Pick live reentrant") != NULL;
        mutable += strstr(warm.text, "main.Level live mutable") != NULL;
    }
    cr_assert_gt(reentrant, 0);
    cr_assert_gt(mutable, 0);
    close_fixture(project);
}
