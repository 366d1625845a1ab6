// Drives the real secc and secd. Each test has a scratch directory, which is its current one, and a server of its own.
// Whatever these functions return lives until the test ends.
#pragma once

#include "core/base/text.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <time.h>
#include <unistd.h>

void scratch_enter(void);
// Stops the server, and removes the directory.
void scratch_leave(void);
#define SCRATCH_SUITE(name) TestSuite(name, .init = scratch_enter, .fini = scratch_leave)

const char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
// The absolute path of something in the scratch directory, or in the build directory.
const char *scratch_path(const char *name);
const char *built_path(const char *name);
// Makes missing directories, and writes in place.
void write_file(const char *path, const char *text);
// NULL if there is no such file.
const char *read_file(const char *path);
void remove_tree(const char *path);
json_t *parse_json(const char *text);

// A program whose `main` returns `result`, and one whose compilation never ends if given ENDLESS_STEPS.
const char *program_returning(const char *result);
extern const char ENDLESS_PROGRAM[];
#define ENDLESS_STEPS "--cte-steps=1000000000000000"

typedef struct {
    pid_t pid;
    int output;
    int errors;
} Process;

typedef struct {
    int status; // 128 plus the signal, if one ended it
    const char *output;
    const char *errors;
} Result;

// `arguments` are separated by single spaces.
Process process_start(const char *program, const char *arguments);
Result process_finish(Process process);
Process secc_start(const char *arguments);
Result secc(const char *arguments);

// Expects this status, and `mention` on standard error, or nothing there if it is NULL.
void expect(const char *arguments, int status, const char *mention);
void expect_output(const char *arguments, const char *output);
// Runs the command, which must exit with `status`, and gives one count of its --stats-file.
json_int_t count_of(const char *arguments, int status, const char *counter);

json_t *server_status(void);
pid_t server_pid(void);
json_int_t requests_in_flight(void);
// A process that has ended but is not yet reaped counts as gone.
bool is_running(pid_t pid);

// The deadline is there only so that a failure ends.
#define WAIT_UNTIL(condition)                                                                                          \
    for (time_t deadline = time(NULL) + 60; !(condition); usleep(2000))                                                \
    cr_assert(time(NULL) < deadline, "never true: " #condition)
