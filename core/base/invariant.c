#include "core/base/invariant.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local InvariantHandler *current_handler;
static _Thread_local void *current_context;

void invariant_set_handler(InvariantHandler *handler, void *context) {
    current_handler = handler;
    current_context = context;
}

void invariant_fail(const char *file, int line, const char *what) {
    static _Thread_local char description[512];
    snprintf(description, sizeof description, "%s:%d: %s", file, line, what);
    if (current_handler) current_handler(current_context, description);
    fprintf(stderr, "compiler invariant failure: %s\n", description);
    abort();
}
