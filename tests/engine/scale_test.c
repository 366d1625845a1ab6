// Graphs of 100,000 queries: long, circular and wide.
#include "core/engine/engine.h"

#include <criterion/criterion.h>
#include <pthread.h>

// AddressSanitizer cannot follow an unwinding of more than 64 MiB of stack.
enum { COUNT = __has_feature(address_sanitizer) ? 30000 : 100000 };
enum { STACK_SIZE = 1 << 30, BYTES_PER_QUERY = 400 };
enum { SETTING, LINK, LEAF, TOTAL, QUERY_COUNT };

typedef struct {
    Engine *engine;
    uint64_t setting;
    unsigned query;
    uint32_t key;
    uint64_t result;
    const Cycle *cycle;
    EngineOutcome outcome;
} Graph;

static Graph graph;

static uint64_t fetch(unsigned query, uint32_t key) {
    return *(const uint64_t *)engine_fetch(graph.engine, query, &key);
}

static void compute_setting(void *context, const void *key, void *result) {
    (void)key;
    *(uint64_t *)result = ((Graph *)context)->setting;
}

// Each link reads the next. The last yields the setting or, if that is 0, reads the first.
static void compute_link(void *context, const void *key, void *result) {
    (void)context;
    uint32_t index = *(const uint32_t *)key;
    uint64_t last = index == COUNT - 1 ? fetch(SETTING, 0) : 0;
    *(uint64_t *)result = last ? last : fetch(LINK, (index + 1) % COUNT) + 1;
}

// A leaf reads the setting only while the setting is odd, so that its edge comes and goes.
static void compute_leaf(void *context, const void *key, void *result) {
    (void)context;
    bool is_first = *(const uint32_t *)key == 0;
    *(uint64_t *)result = is_first || fetch(LEAF, 0) % 2 ? fetch(SETTING, 0) : 0;
}

static void compute_total(void *context, const void *key, void *result) {
    (void)context;
    (void)key;
    for (uint32_t i = 0; i < 2 * COUNT; i++) *(uint64_t *)result += fetch(LEAF, i % COUNT);
}

static const QueryDefinition QUERIES[QUERY_COUNT] = {
    {"setting", QUERY_INPUT, .key_size = 0, .result_size = sizeof(uint64_t), .compute = compute_setting},
    {"link", QUERY_DERIVED, .key_size = sizeof(uint32_t), .result_size = sizeof(uint64_t), .compute = compute_link},
    {"leaf", QUERY_DERIVED, .key_size = sizeof(uint32_t), .result_size = sizeof(uint64_t), .compute = compute_leaf},
    {"total", QUERY_DERIVED, .key_size = 0, .result_size = sizeof(uint64_t), .compute = compute_total},
};

static void request(void *argument) {
    (void)argument;
    graph.result = fetch(graph.query, graph.key);
    graph.cycle = engine_fetch_notes(graph.engine, engine_ref(graph.engine, graph.query, &graph.key)).cycle;
}

static void *run(void *argument) {
    graph.outcome = engine_run(graph.engine, 0, NULL, request, argument);
    return NULL;
}

static uint64_t ask(unsigned query, uint32_t key) {
    graph.query = query;
    graph.key = key;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, &attributes, run, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    cr_assert_eq(graph.outcome, ENGINE_FINISHED);
    cr_assert_lt(engine_bytes_held(graph.engine), (size_t)COUNT * BYTES_PER_QUERY);
    return graph.result;
}

static void set(uint64_t setting) {
    graph.setting = setting;
    engine_invalidate(graph.engine, SETTING, NULL);
}

static void open_graph(void) {
    graph.engine = engine_create(QUERIES, QUERY_COUNT, &graph);
}

static void close_graph(void) {
    engine_destroy(graph.engine);
}

TestSuite(scale, .init = open_graph, .fini = close_graph);

Test(scale, a_long_chain_is_built_reused_and_rebuilt) {
    set(1);
    cr_assert_eq(ask(LINK, 0), COUNT);
    cr_assert_eq(ask(LINK, 0), COUNT);
    cr_assert_eq(engine_counts(graph.engine, LINK).reused, 2);
    set(2);
    cr_assert_eq(ask(LINK, 0), COUNT + 1);
    cr_assert_eq(engine_counts(graph.engine, LINK).executed, COUNT);
}

Test(scale, a_long_cycle_is_shared_broken_and_closed_again) {
    cr_assert_eq(ask(LINK, 77), 0);
    cr_assert_eq(engine_counts(graph.engine, LINK).executed, COUNT);
    const Cycle *cycle = graph.cycle;
    Fingerprint fingerprint = cycle->fingerprint;
    cr_assert_eq(cycle->members.count, COUNT);
    ask(LINK, 5);
    cr_assert_eq(graph.cycle, cycle);

    set(1);
    cr_assert_eq(ask(LINK, 0), COUNT);
    cr_assert_null(graph.cycle);

    set(0);
    cr_assert_eq(ask(LINK, COUNT / 2), 0);
    cr_assert_eq(engine_counts(graph.engine, LINK).executed, COUNT + 1, "the last link starts twice");
    cr_assert(fingerprint_equal(graph.cycle->fingerprint, fingerprint));
}

Test(scale, many_dependents_come_and_go) {
    set(1);
    cr_assert_eq(ask(TOTAL, 0), 2 * COUNT);
    set(2);
    cr_assert_eq(ask(TOTAL, 0), 4);
    set(3);
    cr_assert_eq(ask(TOTAL, 0), 6 * COUNT);
    cr_assert_eq(engine_counts(graph.engine, LEAF).executed, COUNT);
}
