#include "scenario.h"

TestSuite(unwind, .fini = close_world);

Test(unwind, cancelling_keeps_what_finished_and_nothing_else) {
    world = world_parse("a D=+ C=a B=!DC A=B");
    world->cancel_after = 4;
    cr_assert_eq(world_run(world, "A"), ENGINE_CANCELLED);
    cr_assert_str_eq(world->executed, "ABDC");
    ASSERT_RUNS("AB", "ABCa");
    cr_assert_eq(world_answer(world, 'B')->note_count, 1);
}

Test(unwind, a_run_cancelled_beforehand_does_nothing) {
    world = world_parse("a");
    world->cancelled = true;
    cr_assert_eq(world_run(world, "a"), ENGINE_CANCELLED);
    cr_assert_str_eq(world->executed, "");
}

Test(unwind, cancelling_at_any_step_of_an_update_loses_nothing) {
    for (size_t step = 1; step <= 5; step++) {
        close_world();
        world = world_parse("a b F*=a G*=b H*1=F I*1=G T2=HI");
        world_ask(world, "T");
        world_set(world, 'a', 1);
        world_set(world, 'b', 2);
        world->cancel_after = step;
        cr_assert_eq(world_run(world, "T"), ENGINE_CANCELLED);
        cr_assert_eq(strlen(world_ask(world, "T")), 7 - step);
        ASSERT_RESULT('T', 3);
    }
}

Test(unwind, deferred_work_runs_innermost_first_however_a_query_ends) {
    world = world_parse("A=B B=+ C=D D=E E=C F=G G=# H=I I=J J=+");
    world_ask(world, "A");
    cr_assert_str_eq(world->released, "BA");
    world_ask(world, "C");
    cr_assert_str_eq(world->released, "EDC");
    cr_assert_eq(world_run(world, "F"), ENGINE_BROKEN);
    cr_assert_str_eq(world->released, "GF");
    world->cancel_after = 2;
    cr_assert_eq(world_run(world, "H"), ENGINE_CANCELLED);
    cr_assert_str_eq(world->released, "IH");
}

Test(unwind, a_broken_invariant_is_described_and_not_stored) {
    world = world_parse("a B=a?# C=B+");
    world_set(world, 'a', 1);
    cr_assert_eq(world_run(world, "C"), ENGINE_BROKEN);
    cr_assert_not_null(strstr(engine_breakage(world->engine), "the formula says so, in the query formula"));
    size_t held = engine_bytes_held(world->engine);
    cr_assert_eq(world_run(world, "C"), ENGINE_BROKEN);
    cr_assert_eq(engine_bytes_held(world->engine), held);
    cr_assert_null(engine_scratch(world->engine)->chunk);
    world_set(world, 'a', 2);
    world_ask(world, "C");
    ASSERT_RESULT('C', 3);
}

Test(unwind, reading_a_higher_layer_is_a_broken_invariant) {
    world = world_parse("H1=+ L=H");
    world_ask(world, "H");
    cr_assert_eq(world_run(world, "L"), ENGINE_BROKEN);
    cr_assert_not_null(strstr(engine_breakage(world->engine), "from a lower layer"));
}

Test(unwind, a_read_by_an_input_is_a_broken_invariant) {
    world = world_parse("a b");
    world->program.rules['a'].formula[0] = 'b';
    cr_assert_eq(world_run(world, "a"), ENGINE_BROKEN);
    cr_assert_not_null(strstr(engine_breakage(world->engine), "from an input"));
}
