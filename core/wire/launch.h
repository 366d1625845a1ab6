// What secc and secd agree on before they talk: how the server is started, and how its build names its socket.
//
// secc makes the socket and hands it over, so a client can connect before the server has finished starting.
#pragma once

#include "core/base/text.h"

enum { LAUNCH_DESCRIPTOR = 3 };

// `secd --listen DIRECTORY`: the descriptor listens, on the socket in DIRECTORY that launch_socket_name names.
#define LAUNCH_LISTEN "--listen"
// `secd --once`: the descriptor is connected to the only client.
#define LAUNCH_ONCE "--once"
// `secd --worker LIBRARY ARGUMENT...`: there is no socket; it serves Bazel on standard input and output.
#define LAUNCH_WORKER "--worker"

// The shared server's standard error, in its directory.
#define LAUNCH_LOG "log"
// Starts the line of a log that says what a server died of.
#define LAUNCH_CRASH_MARK "crash: "

// Linkers put the build id right after a program's headers, so this much of its file is enough.
enum { LAUNCH_PROGRAM_PREFIX = 4096 };

// The GNU build id, in hexadecimal, of the 64-bit ELF program that starts with `prefix`; NULL if it has none.
const char *launch_build_id(Arena *arena, Text prefix);
const char *launch_socket_name(Arena *arena, const char *build);
