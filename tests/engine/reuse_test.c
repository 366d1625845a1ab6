#include "scenario.h"

TestSuite(reuse, .fini = close_world);

Test(reuse, a_query_runs_once_however_often_it_is_read) {
    world = world_parse("a B=aa C=BaB D=CB");
    world_set(world, 'a', 1);
    ASSERT_RUNS("D", "DCBa");
    ASSERT_RESULT('D', 7);
}

Test(reuse, a_repeated_request_touches_only_what_it_names) {
    world = world_parse("a B=a C*=B D1=C E1=DB");
    world_ask(world, "E");
    ASSERT_RUNS("E", "");
    cr_assert_eq(world_work(world), 2, "one fetch of the result, and one of the notes");
}

Test(reuse, an_edit_reruns_only_what_it_reaches) {
    world = world_parse("a b C=a D=b E=CD");
    world_ask(world, "E");
    world_set(world, 'b', 5);
    ASSERT_RUNS("E", "bDE");
    ASSERT_RESULT('E', 5);
}

Test(reuse, an_input_with_the_same_content_marks_nothing) {
    world = world_parse("a B=a C=B");
    world_ask(world, "C");
    world_set(world, 'a', 0);
    ASSERT_RUNS("C", "a");
    cr_assert_eq(world_work(world), 3);
}

Test(reuse, an_equal_result_stops_the_wave_and_keeps_its_storage) {
    world = world_parse("a B=a% C=B");
    world_ask(world, "CB");
    const void *storage = world->storage['B'];
    world_set(world, 'a', 2);
    ASSERT_RUNS("CB", "aB");
    cr_assert_eq(world->storage['B'], storage);
}

Test(reuse, a_marked_query_waits_until_it_is_asked_for) {
    world = world_parse("a B=a C=a");
    world_ask(world, "BC");
    world_set(world, 'a', 1);
    ASSERT_RUNS("B", "aB");
    ASSERT_RUNS("C", "C");
}

Test(reuse, a_read_behind_a_changed_condition_is_dropped_unverified) {
    world = world_parse("a b C=b D=a?C");
    world_set(world, 'a', 1);
    world_ask(world, "D");
    world_set(world, 'a', 0);
    world_set(world, 'b', 1);
    ASSERT_RUNS("D", "baD");
    world_set(world, 'b', 2);
    ASSERT_RUNS("D", "b");
}

Test(reuse, finding_nothing_is_a_dependency_on_that_name_alone) {
    world = world_parse("a b L=a U=L?+");
    world_ask(world, "U");
    world_set(world, 'b', 1);
    ASSERT_RUNS("U", "");
    world_set(world, 'a', 1);
    ASSERT_RUNS("U", "aLU");
    ASSERT_RESULT('U', 2);
}

Test(reuse, memory_levels_off_over_many_edits) {
    world = world_parse("a B=a!?C C=B^B D=@BC");
    size_t held = 0;
    for (uint64_t edit = 0; edit <= 1000; edit++) {
        world_set(world, 'a', edit);
        world_ask(world, "D");
        if (edit == 10) held = engine_bytes_held(world->engine);
    }
    cr_assert_eq(engine_bytes_held(world->engine), held);
}
