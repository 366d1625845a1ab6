// The work that one request did, as --stats and --stats-file report it.
#pragma once

#include "core/base/text.h"

#include <stdint.h>

typedef enum {
    COUNTER_QUERIES_EXECUTED,
    COUNTER_QUERIES_REUSED,
    COUNTER_FILES_READ,
    COUNTER_FILES_PARSED,
    COUNTER_BODIES_CHECKED,
    COUNTER_VALUES_EVALUATED,
    COUNTER_CTE_STEPS,
    COUNTER_FUNCTIONS_COMPILED,
    COUNTER_FUNCTIONS_REUSED,
    COUNTER_COUNT
} Counter;

typedef enum { PHASE_SWEEP, PHASE_FRONT_END, PHASE_CODE_GENERATION, PHASE_LINK, PHASE_TOTAL, PHASE_COUNT } Phase;

// A zeroed Counters is that of a request that did nothing.
typedef struct {
    uint64_t counts[COUNTER_COUNT];
    uint64_t nanoseconds[PHASE_COUNT];
} Counters;

void counters_print_table(TextBuffer *out, const Counters *counters);
void counters_print_json(TextBuffer *out, const Counters *counters);
