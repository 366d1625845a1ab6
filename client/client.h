// One run of secc. Its arena owns everything that the client's modules return.
#pragma once

#include "core/wire/command_line.h"

typedef struct {
    Arena arena;
    CommandLine line;
    Request request;
    Diagnostics diagnostics; // the client's own; the server's arrive printed
} Client;

// Reports "<what>: <the meaning of errno>", and returns false.
bool client_fail(Client *client, DiagnosticCode code, const char *format, ...) __attribute__((format(printf, 3, 4)));
