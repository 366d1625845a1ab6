// What a request can do outside any query, and the limits on reading across domains.
#include "core/engine/engine.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SOURCE, FIREWALL, USER, TRESPASSER, QUERY_COUNT };

static Engine *engine;
static uint64_t source;

static uint64_t fetch(unsigned query, uint64_t domain) {
    return *(const uint64_t *)engine_fetch(engine, query, &domain);
}

static void compute_source(void *context, const void *key, void *result) {
    (void)key;
    *(uint64_t *)result = *(const uint64_t *)context;
}

static void compute_firewall(void *context, const void *key, void *result) {
    (void)context;
    *(uint64_t *)result = fetch(SOURCE, 0) * *(const uint64_t *)key;
}

static void compute_user(void *context, const void *key, void *result) {
    (void)context;
    *(uint64_t *)result = fetch(FIREWALL, *(const uint64_t *)key);
}

static void open_engine(void) {
    static const QueryDefinition QUERIES[QUERY_COUNT] = {
        {"source", QUERY_INPUT, 0, false, 0, sizeof(uint64_t), compute_source, NULL},
        {"firewall", QUERY_FIREWALL, 0, true, sizeof(uint64_t), sizeof(uint64_t), compute_firewall, NULL},
        {"user", QUERY_DERIVED, 1, true, sizeof(uint64_t), sizeof(uint64_t), compute_user, NULL},
        {"trespasser", QUERY_DERIVED, 1, false, sizeof(uint64_t), sizeof(uint64_t), compute_user, NULL},
    };
    engine = engine_create(QUERIES, QUERY_COUNT, &source);
}

static void close_engine(void) {
    engine_destroy(engine);
}

TestSuite(request, .init = open_engine, .fini = close_engine);

static void add_two_domains(void *sum) {
    *(uint64_t *)sum = fetch(USER, 1) + fetch(USER, 10);
}

Test(request, another_domain_is_settled_when_the_request_turns_to_it) {
    for (source = 1; source <= 3; source++) {
        uint64_t sum = 0;
        engine_invalidate(engine, SOURCE, NULL);
        cr_assert_eq(engine_run(engine, 1, NULL, add_two_domains, &sum), ENGINE_FINISHED);
        cr_assert_eq(sum, 11 * source);
    }
}

static void trespass(void *result) {
    *(uint64_t *)result = fetch(TRESPASSER, 1);
}

Test(request, a_query_cannot_read_into_a_domain) {
    uint64_t result = 0;
    cr_assert_eq(engine_run(engine, 1, NULL, trespass, &result), ENGINE_BROKEN);
    cr_assert_not_null(
        strstr(engine_breakage(engine), "read of firewall from outside its domain, in the query trespasser"));
}

static void keep_text(void *text) {
    *(const char **)text = engine_keep(engine, "kept", sizeof "kept");
}

Test(request, what_it_keeps_lasts_until_the_next_run) {
    const char *text = NULL;
    engine_run(engine, 0, NULL, keep_text, (void *)&text);
    cr_assert_str_eq(text, "kept");
    size_t held = engine_bytes_held(engine);
    engine_run(engine, 0, NULL, keep_text, (void *)&text);
    cr_assert_eq(engine_bytes_held(engine), held);
}

Test(request, time_is_counted_only_while_timing_is_on) {
    uint64_t sum = 0;
    engine_set_timing(engine, true);
    engine_run(engine, 1, NULL, add_two_domains, &sum);
    cr_assert_neq(engine_counts(engine, USER).nanoseconds, 0);
    cr_assert_eq(engine_counts(engine, TRESPASSER).nanoseconds, 0);

    engine_set_timing(engine, false);
    source = 1;
    engine_invalidate(engine, SOURCE, NULL);
    engine_run(engine, 1, NULL, add_two_domains, &sum);
    cr_assert_eq(engine_counts(engine, USER).executed, 2);
    cr_assert_eq(engine_counts(engine, USER).nanoseconds, 0);
}
