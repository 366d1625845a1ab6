// The tools for compile-time values, through the real client and server.
#include "scratch.h"

#include <pty.h>
#include <signal.h>
#include <sys/wait.h>

SCRATCH_SUITE(values);

static const char PRIMES[] = "module main\n"
                             "let Limit := 100\n"
                             "let Count := CountPrimes(Limit)\n"
                             "type Frame struct { Data: byte[Count], }\n"
                             "fn IsPrime(n: int) bool {\n"
                             "    for d in 2..<n { if n % d == 0 { return false } }\n"
                             "    return true\n"
                             "}\n"
                             "fn CountPrimes(limit: int) int {\n"
                             "    let mut count := 0\n"
                             "    for n in 2..limit { if IsPrime(n) { count += 1 } }\n"
                             "    return count\n"
                             "}\n"
                             "fn main() int { return Count }\n";

#define assert_holds(text, part) cr_assert(strstr(text, part), "no `%s` in:\n%s", part, text)

Test(values, why_tells_what_was_read_who_reads_it_and_where_the_steps_went) {
    write_file("main.sec", PRIMES);
    const char *output = secc("why main.sec Count").output;
    assert_holds(output, "Count: int = 25\nrequired by the initializer of `Count` (main.sec:3:14)\n");
    assert_holds(output, "reads\n  Limit (main.sec:2:14)\n");
    assert_holds(output, "read by\n  an extent in `Frame` (main.sec:4:32)\n  fn main (main.sec:14:24)\n");
    assert_holds(output, " 99  IsPrime (main.sec:5:4)\n");
    assert_holds(secc("why main.sec main.Count --dot").output, "label=\"Count\\n25\"");
    expect("why main.sec Cont", 1, "did you mean `Count`?");
}

Test(values, why_forgets_a_reader_that_is_gone) {
    write_file("main.sec", format("%slet Twice := 2 * Count\n", PRIMES));
    assert_holds(secc("why main.sec Count").output, "Twice");
    write_file("main.sec", PRIMES);
    cr_assert_str_eq(secc("why main.sec Count").output, secc("why main.sec Count --no-daemon").output);
}

Test(values, why_shows_where_an_exhausted_budget_went) {
    write_file("main.sec", PRIMES);
    Result result = secc("why main.sec Count --cte-steps=100");
    cr_assert_eq(result.status, 3);
    assert_holds(result.output, "Count: int has no value");
    assert_holds(result.output, "IsPrime");
}

Test(values, statistics_name_the_value_that_dominates) {
    write_file("main.sec", PRIMES);
    assert_holds(secc("check main.sec --stats").errors, "steps\nCount ");
}

Test(values, clients_that_enter_a_cycle_at_opposite_ends_get_the_same_error) {
    write_file("main.sec", "module main\nlet A: int := B + 1\nlet B: int := A + 1\n");
    Process first = secc_start("eval main.sec A");
    Process second = secc_start("eval main.sec B");
    const char *alone = secc("check main.sec --no-daemon").errors;
    assert_holds(alone, "cycle");
    cr_assert_str_eq(process_finish(first).errors, alone);
    cr_assert_str_eq(process_finish(second).errors, alone);
}

Test(values, a_terminal_sees_what_is_being_evaluated_and_can_interrupt_it) {
    write_file("main.sec", "module main\nfn Spin() int { for {} }\nlet Forever := Spin()\n");
    const char *program = built_path("secc");
    int terminal = -1;
    pid_t client = forkpty(&terminal, NULL, NULL, NULL);
    cr_assert_geq(client, 0);
    if (!client) {
        signal(SIGINT, SIG_DFL);
        _exit(execl(program, program, "check", "main.sec", ENDLESS_STEPS, NULL));
    }
    char shown[1 << 16] = "";
    for (size_t size = 0; !strstr(shown, "evaluating Forever");) {
        ssize_t more = read(terminal, shown + size, sizeof shown - size - 1);
        cr_assert_gt(more, 0, "%s", shown);
        size += (size_t)more;
    }
    cr_assert_eq(write(terminal, "\003", 1), 1);
    int status = 0;
    waitpid(client, &status, 0);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    WAIT_UNTIL(requests_in_flight() == 0);
    close(terminal);
}
