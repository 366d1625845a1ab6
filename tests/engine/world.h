// An engine that runs a program of formulas, and logs what it executes. The test owns the world.
#pragma once

#include "formula.h"

enum { QUERY_KIND_COUNT = QUERY_FIREWALL + 1, WORLD_QUERY_COUNT = QUERY_KIND_COUNT * LAYER_COUNT * 2 };

typedef struct {
    Program program;
    QueryDefinition definitions[WORLD_QUERY_COUNT];
    Engine *engine;

    uint64_t domain;        // of the next run; 1 at first
    size_t cancel_after;    // if not 0, the next run is cancelled as it starts this many executions
    const Answer *expected; // if not NULL, every read is compared with it
    atomic_bool cancelled;

    // Of the last run.
    char executed[4 * NAME_COUNT];
    char released[4 * NAME_COUNT]; // every execution defers adding its name to this
    Answer answers[NAME_COUNT];    // of the names that the request asked for
    const void *storage[NAME_COUNT];
    size_t wrong_reads;
} World;

// Rules are separated by spaces: a name, its marks, and `=formula` unless it is an input. The marks are `*` for a
// firewall, `'` for a query with a domain, and a digit for its layer. Inputs start at 0.
World *world_parse(const char *rules);
World *world_open(const Program *program);
void world_close(World *world);

// Sets an input, in the world's domain if it has one.
void world_set(World *world, char name, uint64_t value);
// Fetches the result and the notes of each of `names`.
EngineOutcome world_run(World *world, const char *names);
// The same for a run that must finish. Returns the names executed, in order.
const char *world_ask(World *world, const char *names);
const Answer *world_answer(const World *world, char name);
// Executions and reuses in the last run.
uint64_t world_work(const World *world);
