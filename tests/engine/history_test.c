// Warm equals cold. Random programs go through random histories of edits, requests and cancellations, and every read
// and every answer is compared with the oracle's and with a fresh engine's.
#include "oracle.h"
#include "world.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { SEED_COUNT = 1500, HISTORY_LENGTH = 30, FIRST_NAME = 'A', MOST_NAMES = 20, MOST_STEPS = 7 };

typedef struct {
    uint64_t random;
    unsigned seed;
    unsigned name_count;
    unsigned input_count;
    World *warm;
    Answer expected[NAME_COUNT];
    size_t cycles_seen;
    size_t cancellations;
} History;

// Criterion's assertions are too slow to pass by the million.
#define REQUIRE(history, condition)                                                                                    \
    do {                                                                                                               \
        if (!(condition)) cr_assert_fail("seed %u: %s", (history)->seed, #condition);                                  \
    } while (0)

static unsigned below(History *history, unsigned limit) {
    history->random++;
    return (unsigned)(hash_bytes(&history->random, sizeof history->random, history->seed) % limit);
}

static char any_name(History *history) {
    return (char)(FIRST_NAME + below(history, history->name_count));
}

// Earlier names are preferred, as otherwise nearly everything would be in a cycle.
static char readable_name(History *history, const Program *program, char reader) {
    const Rule *from = program_rule(program, reader);
    for (;;) {
        char name = any_name(history);
        const Rule *rule = program_rule(program, name);
        if (rule->layer > from->layer || (rule->has_domain && !from->has_domain)) continue;
        if (name < reader || below(history, 3) == 0) return name;
    }
}

static void write_formula(History *history, Program *program, char name) {
    char *next = program->rules[(unsigned char)name].formula;
    for (unsigned steps = 1 + below(history, MOST_STEPS); steps; steps--) {
        if (below(history, 3) == 0) *next++ = '?';
        // A dot stands for a read of a result.
        static const char STEPS[] = "........@@^!!%%+0";
        char step = STEPS[below(history, sizeof STEPS - 1)];
        if (step != '.') *next++ = step;
        if (strchr(".@^", step)) *next++ = readable_name(history, program, name);
    }
}

static World *open_random_world(History *history) {
    history->input_count = 1 + below(history, 4);
    history->name_count = history->input_count + 2 + below(history, MOST_NAMES - 5);
    unsigned layers = 1 + below(history, LAYER_COUNT);
    unsigned first_with_domain = 1 + below(history, 2 * history->name_count);
    Program program = {0};
    for (unsigned i = 0; i < history->name_count; i++) {
        Rule *rule = &program.rules[FIRST_NAME + i];
        rule->defined = true;
        rule->has_domain = i >= first_with_domain && below(history, 4);
        if (i < history->input_count) continue;
        rule->kind = below(history, 5) < 2 ? QUERY_FIREWALL : QUERY_DERIVED;
        rule->layer = (uint8_t)(i * layers / history->name_count);
    }
    for (unsigned i = history->input_count; i < history->name_count; i++) {
        write_formula(history, &program, (char)(FIRST_NAME + i));
    }
    return world_open(&program);
}

static void edit(History *history) {
    for (unsigned edits = below(history, 3); edits; edits--) {
        history->warm->domain = 1 + below(history, DOMAIN_COUNT - 1);
        world_set(history->warm, (char)(FIRST_NAME + below(history, history->input_count)), below(history, 4));
    }
}

static void compare_answers(History *history, const char *names) {
    World *cold = world_open(&history->warm->program);
    cold->domain = history->warm->domain;
    for (size_t i = strlen(names); i--;) {
        REQUIRE(history, world_run(cold, (char[]){names[i], '\0'}) == ENGINE_FINISHED);
        const Answer *answer = world_answer(history->warm, names[i]);
        const Answer *expected = &history->expected[(unsigned char)names[i]];
        REQUIRE(history, answer->result == expected->result && answer_has_same_notes(answer, expected));
        REQUIRE(history, memcmp(answer, world_answer(cold, names[i]), sizeof *answer) == 0);
        history->cycles_seen += answer->cycle[0] != '\0';
    }
    world_close(cold);
}

// Only a member of a cycle may start twice.
static void check_executions(History *history) {
    unsigned starts[NAME_COUNT] = {0};
    for (const char *name = history->warm->executed; *name; name++) {
        unsigned char index = (unsigned char)*name;
        const Rule *rule = program_rule(&history->warm->program, *name);
        unsigned limit = history->expected[index].cycle[0] ? 2 : 1;
        if (rule->kind == QUERY_INPUT && rule->has_domain) limit = DOMAIN_COUNT - 1;
        REQUIRE(history, ++starts[index] <= limit);
    }
    REQUIRE(history, strlen(history->warm->released) == strlen(history->warm->executed));
}

static void request(History *history) {
    World *warm = history->warm;
    char names[MOST_NAMES + 1] = {0};
    for (unsigned count = below(history, 4) ? below(history, 4) : MOST_NAMES; count--;)
        names[count] = any_name(history);
    warm->domain = 1 + below(history, DOMAIN_COUNT - 1);
    warm->cancel_after = below(history, 4) ? 0 : 1 + below(history, 6);
    oracle_solve(&warm->program, warm->domain, history->expected);

    EngineOutcome outcome = world_run(warm, names);
    REQUIRE(history, outcome != ENGINE_BROKEN && warm->wrong_reads == 0);
    check_executions(history);
    if (outcome == ENGINE_CANCELLED) {
        history->cancellations++;
        return;
    }
    compare_answers(history, names);
    if (below(history, 4)) return;
    REQUIRE(history, world_run(warm, names) == ENGINE_FINISHED);
    REQUIRE(history, !warm->executed[0] && world_work(warm) == 2 * strlen(names));
}

Test(history, warm_equals_cold_and_the_oracle) {
    History *history = heap_zeroed(1, sizeof *history);
    for (history->seed = 0; history->seed < SEED_COUNT; history->seed++) {
        history->random = 0;
        history->warm = open_random_world(history);
        history->warm->expected = history->expected;
        for (int step = 0; step < HISTORY_LENGTH; step++) {
            edit(history);
            request(history);
        }
        world_close(history->warm);
    }
    cr_assert_gt(history->cycles_seen, SEED_COUNT, "the programs are too tame");
    cr_assert_gt(history->cancellations, SEED_COUNT, "the histories are too tame");
    free(history);
}
