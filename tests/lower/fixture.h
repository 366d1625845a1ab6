// Builds a Program in a private directory, and runs it. A test that begins a fixture ends it.
#pragma once

#include "lower/lower.h"
#include "program.h"

#include <criterion/criterion.h>
#include <sys/types.h>

typedef struct {
    Program program;
    Backend *backend;
    LowerOptions options;
    const char *directory;
    const char *output;
} Fixture;

typedef struct {
    pid_t id;
    int input;
    int output;
} Process;

typedef struct {
    int status; // 128 plus the number of a signal
    Text output;
} Outcome;

// For the host, with debug information.
void fixture_begin(Fixture *fixture);
void fixture_begin_for(Fixture *fixture, const Platform *platform, bool optimize);
// Also checks that nothing but the output was left in the directory.
void fixture_end(Fixture *fixture);

LowerResult fixture_try_build(Fixture *fixture);
LowerResult fixture_build(Fixture *fixture);
Text fixture_read_output(Fixture *fixture);

// Standard error goes with standard output.
Process process_start(const char *const *arguments);
Outcome process_finish(Process process, Arena *arena);
// Runs the output as it stands, under qemu if it is not for the host, with this many arguments.
Outcome fixture_run(Fixture *fixture, size_t argument_count);

// Calls `scenario` on a new fixture for each platform that this machine can run, with and without optimisation.
void for_each_configuration(void (*scenario)(Fixture *));

void expect_contains(Text text, const char *part);
bool text_contains(Text text, const char *part);
void expect_outcome(const Fixture *fixture, Outcome outcome, int status, Text output);
