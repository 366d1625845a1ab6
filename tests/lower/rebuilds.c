#include "fixture.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LIBRARY_FUNCTIONS = 3, CHAIN = 150, ALL_FUNCTIONS = LIBRARY_FUNCTIONS + CHAIN + 1 };

typedef struct {
    Body *links[CHAIN];
    IrReg steps[CHAIN];
} Chain;

// Each function adds 1 and calls the next, after `padding` instructions that do nothing. Main prints the low byte.
static void add_chain(Program *program, Chain *chain, size_t padding) {
    for (size_t i = 0; i < CHAIN; i++) {
        Body *body = program_function(program, text_format(&program->arena, "chain.Link%zu", i).bytes, SCALAR_U32);
        body->path = text_format(&program->arena, "chain/%zu.sec", i / 50).bytes;
        IrReg value = body_parameter(body, SCALAR_U32);
        for (size_t j = 0; j < padding; j++) value = VALUE(body, SCALAR_U32, IR_MOVE, .a = value);
        chain->links[i] = body;
        chain->steps[i] = body_constant(body, SCALAR_U32, 1);
        value = VALUE(body, SCALAR_U32, IR_ADD, .flags = IR_CHECKED, .a = value, .b = chain->steps[i]);
        const char *next = text_format(&program->arena, "chain.Link%zu", i + 1).bytes;
        ADD(body, IR_RETURN, .a = i + 1 < CHAIN ? body_call(body, next, SCALAR_U32, REGISTERS(value)) : value);
    }
    Body *main = program_main(program);
    body_await_input(main);
    IrReg sum = body_call(main, "chain.Link0", SCALAR_U32, REGISTERS(body_constant(main, SCALAR_U32, 0)));
    body_print_value(main, VALUE(main, SCALAR_U8, IR_CONVERT, .a = sum));
    ADD(main, IR_RETURN);
}

static void begin_chain(Fixture *fixture, Chain *chain) {
    fixture_begin(fixture);
    add_chain(&fixture->program, chain, 0);
    cr_expect_eq(fixture_build(fixture).functions_compiled, ALL_FUNCTIONS);
}

static void set_step(Chain *chain, size_t link, uint64_t step) {
    chain->links[link]->registers.items[chain->steps[link]].bits = step;
}

static void expect_sum(Fixture *fixture, int sum) {
    expect_outcome(fixture, fixture_run(fixture, 0), 0, (Text){&(char){(char)sum}, 1});
}

static struct stat output_status(const Fixture *fixture) {
    struct stat status;
    cr_assert_eq(stat(fixture->output, &status), 0);
    return status;
}

static void expect_equal_to_cold_build(Fixture *fixture) {
    Text warm = fixture_read_output(fixture);
    lower_destroy(fixture->backend);
    fixture->backend = lower_create(3);
    cr_expect_eq(fixture_build(fixture).functions_reused, 0);
    cr_expect(text_equal(warm, fixture_read_output(fixture)));
}

Test(rebuilds, an_edit_compiles_one_function_and_undoing_it_none) {
    Fixture fixture;
    Chain chain;
    begin_chain(&fixture, &chain);
    expect_sum(&fixture, CHAIN);
    set_step(&chain, 70, 5);
    LowerResult edited = fixture_build(&fixture);
    cr_expect_eq(edited.functions_compiled, 1);
    cr_expect_eq(edited.functions_reused, ALL_FUNCTIONS - 1);
    expect_sum(&fixture, CHAIN + 4);
    set_step(&chain, 70, 1);
    cr_expect_eq(fixture_build(&fixture).functions_compiled, 0);
    expect_sum(&fixture, CHAIN);
    set_step(&chain, 3, 9);
    chain.links[4]->first_line = 40;
    cr_expect_eq(fixture_build(&fixture).functions_compiled, 1);
    expect_equal_to_cold_build(&fixture);
    fixture_end(&fixture);
}

Test(rebuilds, an_optimised_edit_compiles_only_its_partition_and_equals_a_cold_build) {
    Fixture fixture;
    Chain chain;
    fixture_begin_for(&fixture, platform_host(), true);
    add_chain(&fixture.program, &chain, 1000);
    cr_expect_eq(fixture_build(&fixture).functions_compiled, ALL_FUNCTIONS);
    set_step(&chain, 70, 5);
    LowerResult edited = fixture_build(&fixture);
    cr_expect(edited.functions_compiled > 0 && edited.functions_compiled < CHAIN / 2);
    expect_sum(&fixture, CHAIN + 4);
    cr_expect_not(text_contains(fixture_read_output(&fixture), "fmod"), "unused sections are dropped");
    expect_equal_to_cold_build(&fixture);
    fixture_end(&fixture);
}

Test(rebuilds, nothing_is_linked_unless_the_program_or_the_output_changed) {
    Fixture fixture;
    Chain chain;
    begin_chain(&fixture, &chain);
    struct stat first = output_status(&fixture);
    cr_expect_eq(first.st_mode & 0777, 0750);
    cr_expect_eq(fixture_build(&fixture).functions_reused, ALL_FUNCTIONS);
    cr_expect_eq(output_status(&fixture).st_ino, first.st_ino);

    cr_assert_eq(truncate(fixture.output, 10), 0);
    cr_expect_eq(fixture_build(&fixture).functions_compiled, 0);
    expect_sum(&fixture, CHAIN);
    cr_assert_eq(unlink(fixture.output), 0);
    fixture_build(&fixture);
    expect_sum(&fixture, CHAIN);
    fixture_end(&fixture);
}

Test(rebuilds, a_removed_function_leaves_nothing_in_the_output) {
    Fixture fixture;
    fixture_begin(&fixture);
    Body *bodies[] = {program_main(&fixture.program), program_function(&fixture.program, "main.Farewell", SCALAR_NONE)};
    const char *floats[] = {"a double", "vanishes"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        int64_t bits = 0;
        memcpy(&bits, floats[i], sizeof bits);
        IrReg one = VALUE(bodies[i], SCALAR_F64, IR_LOAD, .a = body_slot(bodies[i], 8, 8));
        body_print_value(
            bodies[i], VALUE(bodies[i], SCALAR_F64, IR_ADD, .a = one, .b = body_constant(bodies[i], SCALAR_F64, bits)));
        body_print_text(bodies[i], i ? "goodbye" : "hello");
        ADD(bodies[i], IR_RETURN);
    }
    fixture_build(&fixture);
    cr_expect(text_contains(fixture_read_output(&fixture), "goodbye"));
    bodies[1]->is_removed = true;
    cr_expect_eq(fixture_build(&fixture).functions_compiled, 0);
    Text output = fixture_read_output(&fixture);
    cr_expect(text_contains(output, "hello"));
    cr_expect_not(text_contains(output, "goodbye") || text_contains(output, "Farewell") ||
                  text_contains(output, "vanishes"));
    fixture_end(&fixture);
}

Test(rebuilds, a_running_program_is_not_disturbed) {
    Fixture fixture;
    Chain chain;
    begin_chain(&fixture, &chain);
    Process old = process_start((const char *[]){fixture.output, NULL});
    set_step(&chain, 0, 2);
    fixture_build(&fixture);
    expect_sum(&fixture, CHAIN + 1);
    expect_outcome(&fixture, process_finish(old, &fixture.program.arena), 0, (Text){&(char){(char)CHAIN}, 1});
    fixture_end(&fixture);
}

Test(rebuilds, a_failed_or_cancelled_build_leaves_the_old_output_whole) {
    Fixture fixture;
    Chain chain;
    begin_chain(&fixture, &chain);
    Text before = fixture_read_output(&fixture);
    chain.links[9]->is_removed = true;
    LowerResult failed = fixture_try_build(&fixture);
    cr_expect_eq(failed.status, LOWER_BROKEN);
    expect_contains(failed.text, "undefined symbol: chain.Link9");
    chain.links[9]->is_removed = false;

    atomic_bool cancelled = true;
    fixture.options.cancelled = &cancelled;
    chain.links[0]->first_line++;
    cr_expect_eq(fixture_try_build(&fixture).status, LOWER_CANCELLED, "while linking");
    set_step(&chain, 0, 2);
    LowerResult stopped = fixture_try_build(&fixture);
    cr_expect(stopped.status == LOWER_CANCELLED && stopped.functions_compiled == 0);
    cr_expect(text_equal(before, fixture_read_output(&fixture)));

    cancelled = false;
    fixture_build(&fixture);
    expect_sum(&fixture, CHAIN + 1);
    fixture_end(&fixture);
}

static void *build_in_thread(void *fixture) {
    return fixture_try_build(fixture).status == LOWER_OK ? fixture : NULL;
}

Test(rebuilds, several_threads_share_one_back_end) {
    Fixture fixtures[3];
    pthread_t threads[COUNT_OF(fixtures)];
    Backend *own[COUNT_OF(fixtures)];
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        Chain chain;
        fixture_begin(&fixtures[i]);
        add_chain(&fixtures[i].program, &chain, 0);
        set_step(&chain, 0, 1 + i);
        own[i] = fixtures[i].backend;
        fixtures[i].backend = own[0];
        cr_assert_eq(pthread_create(&threads[i], NULL, build_in_thread, &fixtures[i]), 0);
    }
    for (size_t i = COUNT_OF(fixtures); i-- > 0;) {
        void *built = NULL;
        pthread_join(threads[i], &built);
        cr_assert_not_null(built);
        expect_sum(&fixtures[i], CHAIN + (int)i);
        fixtures[i].backend = own[i];
        fixture_end(&fixtures[i]);
    }
}
