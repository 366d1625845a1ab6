#include "scenario.h"

TestSuite(notes, .fini = close_world);

Test(notes, an_error_is_reported_removed_and_reported_again) {
    world = world_parse("a B=a?!0");
    for (uint64_t edit = 1; edit <= 3; edit++) {
        world_set(world, 'a', edit % 2);
        world_ask(world, "B");
        cr_assert_eq(world_answer(world, 'B')->note_count, edit % 2);
    }
}

Test(notes, untouched_queries_keep_theirs) {
    world = world_parse("a b A=a?! B=b?!");
    world_set(world, 'a', 1);
    world_set(world, 'b', 7);
    world_ask(world, "AB");
    world_set(world, 'a', 0);
    ASSERT_RUNS("AB", "aA");
    cr_assert_eq(world_answer(world, 'A')->note_count, 0);
    cr_assert_eq(world_answer(world, 'B')->notes[0], 7);
}

Test(notes, a_change_of_notes_spares_the_readers_of_the_result) {
    world = world_parse("a B=a!0 R=B N=@B");
    world_ask(world, "RN");
    world_set(world, 'a', 1);
    ASSERT_RUNS("RN", "aBN");
}

Test(notes, a_change_of_result_spares_the_readers_of_the_notes) {
    world = world_parse("a B=!a R=B N=@B");
    world_ask(world, "RN");
    world_set(world, 'a', 1);
    ASSERT_RUNS("RN", "aBR");
}

Test(notes, a_query_may_read_both_parts_of_another) {
    world = world_parse("a b B=a!0b R=B@B");
    world_ask(world, "R");
    world_set(world, 'a', 1);
    ASSERT_RUNS("R", "aBR");
    world_set(world, 'b', 1);
    ASSERT_RUNS("R", "bBR");
}

Test(notes, adopting_changes_them_and_runs_nothing) {
    world = world_parse("a X=+ B=a?^X0 N=@B");
    world_ask(world, "N");
    world_set(world, 'a', 1);
    ASSERT_RUNS("NB", "aBN");
    cr_assert_str_eq(world_answer(world, 'B')->adopted, "X");
}

Test(notes, those_of_a_nested_query_stay_apart) {
    world = world_parse("B=+++!^B A=+!B!");
    world_ask(world, "A");
    const Answer *answer = world_answer(world, 'A');
    cr_assert_eq(answer->note_count, 2);
    cr_assert_arr_eq(answer->notes, ((uint64_t[]){1, 4}), 2 * sizeof(uint64_t));
    cr_assert_str_eq(answer->adopted, "");
}
