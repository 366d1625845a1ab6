// The client's part of `run`: a place for the executable, and becoming the program.
#pragma once

#include "client/client.h"

// Sets the request's run directory: under the cache, or with --no-daemon a temporary one. Reports a failure.
bool program_prepare(Client *client);
// Replaces this process with the program, which so has the caller's terminal, signals and exit status. Returns only
// after reporting a failure.
void program_execute(Client *client, Text command, const Platform *platform);
// Removes the run directory if it is a temporary one.
void program_clean_up(const Client *client);
// Where `run` keeps programs between requests. It need not exist.
const char *program_directory(Client *client);
