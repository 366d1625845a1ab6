// The libuv loop, which does I/O only: it takes requests, routes them to workspaces, and decides when the server ends.
#pragma once

#include <stdint.h>
#include <uv.h>

typedef struct {
    const char *build;
    const char *program; // the path that this process was started from
    const char *socket;  // the path that LAUNCH_DESCRIPTOR listens on; NULL if it is connected to the only client
    uint64_t idle_seconds;
    uint64_t memory_limit;
} ServerSettings;

// Ends the process when the server is done.
_Noreturn void server_run(const ServerSettings *settings);
