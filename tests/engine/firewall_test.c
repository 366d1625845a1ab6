#include "scenario.h"

TestSuite(firewall, .fini = close_world);

Test(firewall, an_unchanged_one_leaves_its_dependents_unmarked) {
    world = world_parse("a F*=a% B1=F C1=B D1=C");
    world_ask(world, "D");
    world_set(world, 'a', 2);
    ASSERT_RUNS("D", "aF");
    cr_assert_eq(world_work(world), 5, "a and F run, F reads a, the request reads D twice, and nothing is verified");
}

Test(firewall, a_changed_one_passes_the_mark_on) {
    world = world_parse("a F*=a B1=F C1=B");
    world_ask(world, "C");
    world_set(world, 'a', 2);
    ASSERT_RUNS("C", "aFBC");
    ASSERT_RESULT('C', 2);
}

Test(firewall, the_lowest_layer_is_settled_first) {
    world = world_parse("a L*=a M*1=a H*2=a X2=L Y2=M Z2=H");
    world_ask(world, "YZX");
    world_set(world, 'a', 1);
    ASSERT_RUNS("", "aLMH");
}

Test(firewall, one_never_reads_a_stale_result_of_its_own_layer) {
    // D looks clean, but stands on F. Both orders of F and G in the pending list are tried.
    for (int order = 0; order < 2; order++) {
        close_world();
        world = world_parse("a F*=a D=F G*=aD T1=G");
        world_ask(world, order ? "FT" : "T");
        world_set(world, 'a', 1);
        cr_assert_eq(strlen(world_ask(world, "T")), 5);
        ASSERT_RESULT('T', 2);
    }
}

Test(firewall, a_result_in_the_layer_being_settled_is_verified_once) {
    world = world_parse("a B=+ C=B F*=aC G*=aC X1=F Y1=G");
    world_ask(world, "XY");
    world_set(world, 'a', 1);
    world_ask(world, "");
    cr_assert_eq(world_work(world), 8, "a, F and G run; a is read twice; B and C are verified; C is read again");
}

Test(firewall, one_that_shields_nothing_waits_until_it_is_asked_for) {
    world = world_parse("a F*=a G*=a U1=G");
    world_ask(world, "FU");
    world_set(world, 'a', 1);
    ASSERT_RUNS("", "aG");
    world_set(world, 'a', 2);
    ASSERT_RUNS("", "a");
    ASSERT_RUNS("FU", "FGU");
    ASSERT_RESULT('U', 2);
}

Test(firewall, those_of_another_domain_wait_for_its_run) {
    world = world_parse("a S*=a F*'1=S T'2=F");
    world_ask(world, "T");
    world->domain = 2;
    ASSERT_RUNS("T", "TF");
    world_set(world, 'a', 1);
    ASSERT_RUNS("T", "aSFT");
    world->domain = 1;
    ASSERT_RUNS("T", "FT");
    ASSERT_RESULT('T', 1);
}

Test(firewall, going_back_to_a_domain_costs_nothing) {
    world = world_parse("p' F*'=p T'1=F");
    world_ask(world, "T");
    world->domain = 2;
    world_set(world, 'p', 4);
    world_ask(world, "T");
    ASSERT_RESULT('T', 4);
    world->domain = 1;
    ASSERT_RUNS("T", "");
    ASSERT_RESULT('T', 0);
}
