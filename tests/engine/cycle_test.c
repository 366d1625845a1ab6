#include "scenario.h"

TestSuite(cycle, .fini = close_world);

Test(cycle, every_entry_point_gives_the_same_answers) {
    const char *orders[] = {"ABCU", "BCAU", "CUAB", "UCBA"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        close_world();
        world = world_parse("A=+C C=+B B=+A U=B+");
        cr_assert_eq(strlen(world_ask(world, orders[i])), 4);
        for (const char *member = "ABC"; *member; member++) {
            ASSERT_CYCLE(*member, "ACB");
            ASSERT_RESULT(*member, 0);
        }
        ASSERT_CYCLE('U', "");
        ASSERT_RESULT('U', 1);
    }
}

Test(cycle, a_member_keeps_its_notes_so_far_and_reads_no_more) {
    world = world_parse("a A=+!A!a");
    ASSERT_RUNS("A", "A");
    ASSERT_CYCLE('A', "A");
    cr_assert_eq(world_answer(world, 'A')->note_count, 1);
}

Test(cycle, it_can_be_broken_and_restored) {
    world = world_parse("b C=+++ A=B+ B=b?A?C U=A");
    for (int round = 0; round < 2; round++) {
        world_set(world, 'b', 1);
        world_ask(world, "BU");
        ASSERT_CYCLE('B', "AB");
        ASSERT_RESULT('U', 0);
        world_set(world, 'b', 0);
        ASSERT_RUNS("AU", "bABU");
        ASSERT_CYCLE('A', "");
        ASSERT_RESULT('U', 1);
    }
}

Test(cycle, one_met_while_verifying_drops_the_later_notes) {
    world = world_parse("b A=!B! B=b?A");
    world_ask(world, "A");
    cr_assert_eq(world_answer(world, 'A')->note_count, 2);
    world_set(world, 'b', 1);
    world_ask(world, "A");
    ASSERT_CYCLE('A', "AB");
    cr_assert_eq(world_answer(world, 'A')->note_count, 1);
}

Test(cycle, a_firewall_can_close_one_through_a_clean_query) {
    world = world_parse("a F*=a?D D=F+");
    world_ask(world, "D");
    world_set(world, 'a', 1);
    world_ask(world, "D");
    ASSERT_CYCLE('D', "DF");
    world_set(world, 'a', 0);
    world_ask(world, "D");
    ASSERT_CYCLE('D', "");
    ASSERT_RESULT('D', 1);
}

Test(cycle, a_member_that_moves_to_another_cycle_frees_the_rest) {
    world = world_parse("a P*=a?A A=PB B=A+");
    world_ask(world, "B");
    ASSERT_CYCLE('B', "AB");
    world_set(world, 'a', 1);
    world_ask(world, "AB");
    ASSERT_CYCLE('A', "AP");
    ASSERT_CYCLE('B', "");
    ASSERT_RESULT('B', 1);
}

Test(cycle, a_firewall_among_the_members_does_not_shield_the_rest) {
    world = world_parse("a F*=a?FB B=F+");
    world_ask(world, "B");
    ASSERT_CYCLE('B', "BF");
    world_set(world, 'a', 1);
    world_ask(world, "FB");
    ASSERT_CYCLE('F', "F");
    ASSERT_CYCLE('B', "");
    ASSERT_RESULT('B', 1);
}

Test(cycle, an_unrelated_edit_leaves_it_alone) {
    world = world_parse("a A=B B=A U=Aa");
    world_ask(world, "U");
    world_set(world, 'a', 1);
    ASSERT_RUNS("UAB", "aU");
}
