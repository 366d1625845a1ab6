#include "core/wire/counters.h"

#include "core/diagnostics/json.h"

#include <inttypes.h>

typedef struct {
    const char *key;
    const char *title;
} Name;

static const Name COUNTERS[COUNTER_COUNT] = {
    [COUNTER_QUERIES_EXECUTED] = {"queries_executed", "queries executed"},
    [COUNTER_QUERIES_REUSED] = {"queries_reused", "queries reused"},
    [COUNTER_FILES_READ] = {"files_read", "files read"},
    [COUNTER_FILES_PARSED] = {"files_parsed", "files parsed"},
    [COUNTER_BODIES_CHECKED] = {"bodies_checked", "bodies checked"},
    [COUNTER_VALUES_EVALUATED] = {"values_evaluated", "values evaluated"},
    [COUNTER_CTE_STEPS] = {"cte_steps", "evaluation steps"},
    [COUNTER_FUNCTIONS_COMPILED] = {"functions_compiled", "functions compiled"},
    [COUNTER_FUNCTIONS_REUSED] = {"functions_reused", "functions reused"},
};

static const Name PHASES[PHASE_COUNT] = {
    [PHASE_SWEEP] = {"sweep_ns", "file sweep"},
    [PHASE_FRONT_END] = {"front_end_ns", "front end"},
    [PHASE_CODE_GENERATION] = {"code_generation_ns", "code generation"},
    [PHASE_LINK] = {"link_ns", "link"},
    [PHASE_TOTAL] = {"total_ns", "total"},
};

void counters_print_table(TextBuffer *out, const Counters *counters) {
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        text_appendf(out, "%-24s %10" PRIu64 "\n", COUNTERS[i].title, counters->counts[i]);
    }
    text_append(out, TEXT("\n"));
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        if (!counters->nanoseconds[i]) continue;
        text_appendf(out, "%-24s %10.2f ms\n", PHASES[i].title, (double)counters->nanoseconds[i] / 1e6);
    }
}

void counters_print_json(TextBuffer *out, const Counters *counters) {
    json_t *document = json_object();
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        json_object_set_new(document, COUNTERS[i].key, json_integer((json_int_t)counters->counts[i]));
    }
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        json_object_set_new(document, PHASES[i].key, json_integer((json_int_t)counters->nanoseconds[i]));
    }
    json_print_and_release(out, document);
}
