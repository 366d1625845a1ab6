#include "core/base/invariant.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local const InvariantHandler *current_handler;
static _Thread_local void *current_context;
static _Thread_local bool is_describing; // describing may itself fail, as when memory has run out
static void (*log_failure)(const char *description);

void invariant_set_handler(const InvariantHandler *handler, void *context) {
    current_handler = handler;
    current_context = context;
    is_describing = false;
}

void invariant_set_log(void (*log)(const char *description)) {
    log_failure = log;
}

void invariant_describe_work(char *phrase, size_t size) {
    phrase[0] = '\0';
    if (!current_handler || is_describing) return;
    is_describing = true;
    current_handler->describe_work(current_context, phrase, size);
    is_describing = false;
}

void invariant_fail(const char *file, int line, const char *what) {
    static _Thread_local char description[INVARIANT_DESCRIPTION_SIZE];
    char work[INVARIANT_DESCRIPTION_SIZE / 2];
    if (!is_describing) snprintf(description, sizeof description / 2, "%s:%d: %s", file, line, what);
    invariant_describe_work(work, sizeof work);
    size_t length = strlen(description);
    if (*work) snprintf(description + length, sizeof description - length, ", %s", work);
    if (!current_handler) {
        fprintf(stderr, "compiler invariant failure: %s\n", description);
        abort();
    }
    if (log_failure) log_failure(description);
    current_handler->abandon_work(current_context, description);
    abort();
}
