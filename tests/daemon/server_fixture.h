// Servers in a known state, sockets to them without a client, and programs whose output says which version they are.
#pragma once

#include "scratch.h"

pid_t start_server(void);
// Returns once the server is working on it, in the workspace `slow`.
Process start_endless_request(void);
const char *socket_path(void);

// A socket to the running server, or -1. It asserts nothing, so a forked child may call it.
int connect_to(const char *path);
// Sends a command line as the secc of this build would, or of another if `build` is not NULL.
void send_request(int connection, const char *build, const char *command, const char *input, const char *more);

// Writes DIRECTORY/main.sec, of this many functions, all of which depend on `version`. The program exits with it.
void write_version(const char *directory, int functions, int version);
int run_program(const char *path);
