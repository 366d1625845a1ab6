// Starts secd with nothing of its starter's: no other descriptor, and not its directory, signals or environment.
#pragma once

#include "client/client.h"

#include <sys/types.h>

// The server gets `listener`, and writes to `log`. It is in a session of its own, and is no child of this process.
bool spawn_shared_server(Client *client, const char *program, const char *directory, int listener, int log);
// The server gets `connection`, and shares standard error. Returns the child to wait for, or reports and returns -1.
pid_t spawn_private_server(Client *client, const char *program, int connection, int log);
