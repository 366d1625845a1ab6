// `secc why`, `secc watch`, --trace, and what a restarted server need not do again.
#include "scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

SCRATCH_SUITE(rebuilds);

static void write_shapes(const char *result, const char *width) {
    write_file("a.sec", "module main\nimport \"shapes\"\nlet Side := shapes.Width()\nfn Other() int { return 1 }\n");
    write_file("shapes/s.sec", format("module shapes\nfn Width() %s { return %s }\n", result, width));
}

Test(rebuilds, why_leads_from_each_piece_of_work_back_to_the_edit) {
    write_shapes("int", "4");
    expect_output("why a.sec", "the server remembers no request for this workspace\n");
    expect("check a.sec", 0, NULL);
    cr_assert(text_starts_with(text_of(secc("why a.sec").output), TEXT("for the first time: parsed ")));
    write_shapes("int", "5");
    expect("check a.sec", 0, NULL);
    const char *told = secc("why a.sec").output;
    cr_assert(strstr(told, "checked shapes.Width\n  <- the text of shapes.Width\n  <- an edit to shapes/s.sec\n"), "%s",
              told);
    cr_assert(strstr(told, "evaluated Side\n  <- the body of shapes.Width\n  <- the text of shapes.Width\n"), "%s",
              told);
    cr_assert(strstr(told, "because of edits: parsed 1 file, checked 1 body, evaluated 1 value\n"), "%s", told);
    expect_output("why a.sec", told);
    expect_output("why", told);
    expect("check a.sec", 0, NULL);
    expect_output("why a.sec", "the last request recomputed nothing\n");
}

Test(rebuilds, why_lists_the_functions_that_were_compiled) {
    write_file("a.sec", program_returning("1"));
    expect("build a.sec", 0, NULL);
    write_file("a.sec", program_returning("2"));
    expect("build a.sec", 0, NULL);
    const char *told = secc("why a.sec").output;
    cr_assert(strstr(told, "generated code for main\n  <- the body of main\n"), "%s", told);
}

Test(rebuilds, why_keeps_an_account_for_each_input) {
    write_shapes("int", "4");
    write_file("b.sec", program_returning("0"));
    expect("check a.sec", 0, NULL);
    expect("check a.sec --cte-steps=100000", 0, NULL);
    expect("check b.sec", 0, NULL);
    cr_assert(strstr(secc("why a.sec").output, "evaluated Side\n  <- a budget\n"));
}

Test(rebuilds, a_trace_nests_queries_in_phases) {
    write_file("a.sec", program_returning("0"));
    expect("build a.sec --trace trace.json", 0, NULL);
    json_t *events = json_object_get(parse_json(read_file("trace.json")), "traceEvents");
    json_t *whole = json_array_get(events, json_array_size(events) - 1);
    cr_assert_str_eq(json_string_value(json_object_get(whole, "name")), "build");
    size_t index;
    json_t *event;
    json_array_foreach(events, index, event) {
        double start = json_number_value(json_object_get(event, "ts"));
        cr_assert_leq(start + json_number_value(json_object_get(event, "dur")),
                      json_number_value(json_object_get(whole, "dur")));
    }
    const char *const names[] = {"\"front end\"", "\"code generation\"", "\"link\"", "\"file_syntax stdlib/core/"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        cr_assert(strstr(read_file("trace.json"), names[i]), "%s", names[i]);
}

static bool has_written(int descriptor, const char *words) {
    char text[4096] = "";
    return pread(descriptor, text, sizeof text - 1, 0) > 0 && strstr(text, words);
}

static void write_greeting(const char *word, const char *ending) {
    write_file("a.sec", format("module main\nimport \"fmt\"\nfn main() int {\n discard fmt.Println(\"%s\")\n %s\n}\n",
                               word, ending));
}

Test(rebuilds, watch_runs_again_after_each_change_and_ends_the_program_before) {
    write_greeting("one", "while true {}");
    Process watch = secc_start("watch run a.sec --stats-file stats.json");
    WAIT_UNTIL(access("stats.json", F_OK) == 0);
    write_greeting("two", "return Missing");
    WAIT_UNTIL(has_written(watch.errors, "Missing"));
    write_greeting("three", "return 0");
    WAIT_UNTIL(has_written(watch.output, "three\n"));
    // Neither the same text nor another caller's request is a change, and one that the other sees first still is.
    write_greeting("three", "return 0");
    expect("check a.sec", 0, NULL);
    write_greeting("four", "return 0");
    expect("check a.sec", 0, NULL);
    WAIT_UNTIL(has_written(watch.output, "four\n"));
    WAIT_UNTIL(requests_in_flight() == 1);
    expect("stop", 0, NULL);
    Result result = process_finish(watch);
    cr_assert_str_eq(result.output, "three\nfour\n");
    cr_assert_eq(result.status, 1);
}

Test(rebuilds, watch_waits_for_a_missing_input_and_lets_go_of_the_server) {
    Process watch = secc_start("watch build a.sec -o a");
    WAIT_UNTIL(has_written(watch.errors, "cannot read `a.sec`"));
    write_file("a.sec", program_returning("0"));
    WAIT_UNTIL(access("a", X_OK) == 0);
    kill(watch.pid, SIGTERM);
    process_finish(watch);
    WAIT_UNTIL(requests_in_flight() == 0);
}

Test(rebuilds, watch_refuses_what_it_cannot_repeat) {
    expect("watch", 1, "repeats `check`");
    expect("watch status", 1, "repeats `check`");
    expect("watch watch", 1, "repeats `check`");
    expect("watch check a.sec --no-daemon", 1, "does not take");
}

static void write_table(const char *directory, int factor) {
    write_file(format("%s/a.sec", directory),
               format("module main\nlet Factor := %d\nfn Step(n: int) int { return n * Factor }\n"
                      "fn Sum() int {\n let mut sum := 0\n for i in 0..<100000 { sum += Step(i) }\n return sum\n}\n"
                      "fn Describe() string {\n if Sum() > 0 { return \"positive\" }\n return \"none\"\n}\nlet Total "
                      ":= Sum()\nlet Label := Describe()\n",
                      factor));
}

static void expect_no_costly_evaluation(const char *arguments) {
    cr_assert_lt(count_of(arguments, 0, "cte_steps"), 100);
}

Test(rebuilds, a_restart_and_a_second_checkout_repeat_no_costly_evaluation) {
    write_table("first", 2);
    write_table("second", 2);
    cr_assert_gt(count_of("check first", 0, "cte_steps"), 200000);
    expect("stop", 0, NULL);
    expect_no_costly_evaluation("check first");
    expect_no_costly_evaluation("check second");
    expect_output("eval second Label", "\"positive\"\n");
    cr_assert_gt(count_of("check second --no-daemon", 0, "cte_steps"), 200000);
}

Test(rebuilds, a_restored_value_follows_what_it_read_and_each_version_is_kept) {
    write_table("app", 2);
    expect("check app", 0, NULL);
    expect("stop", 0, NULL);
    expect_no_costly_evaluation("check app");
    write_table("app", 4);
    expect_output("eval app Total", "19999800000\n");
    for (int factor = 2; factor <= 4; factor += 2) {
        write_table("app", factor);
        expect_no_costly_evaluation("check app");
        expect_output("eval app Total", format("%ld\n", 4999950000L * factor));
    }
}

Test(rebuilds, a_stored_value_does_not_escape_a_lower_budget) {
    write_table("app", 2);
    expect("check app", 0, NULL);
    const char *const lower[] = {"check app --cte-steps=50000", "check app --cte-depth=1"};
    for (size_t i = 0; i < 2; i++) {
        Result warm = secc(lower[i]);
        cr_assert_eq(warm.status, 3);
        cr_assert_str_eq(warm.errors, secc(format("%s --no-daemon", lower[i])).errors);
    }
}

static json_t *first_workspace(const char *key) {
    return json_object_get(json_array_get(json_object_get(server_status(), "workspaces"), 0), key);
}

Test(rebuilds, idle_plans_are_freed_under_the_memory_limit) {
    setenv("SECD_MEMORY", "1000", true);
    write_shapes("int", "4");
    json_int_t bodies = count_of("check a.sec", 0, "bodies_checked");
    cr_assert_eq(count_of("check a.sec", 0, "bodies_checked"), 0);
    expect("check a.sec --target linux-armv7", 0, NULL);
    cr_assert_eq(json_array_size(first_workspace("plans")), 1);
    write_shapes("int", "5");
    cr_assert_eq(count_of("check a.sec", 0, "bodies_checked"), bodies);
    expect_output("eval a.sec Side", "5\n");
}
