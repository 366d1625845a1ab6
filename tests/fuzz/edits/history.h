// One seeded history of edits to one program, in a process of its own. Its arena owns everything.
// The program lies in PROGRAM, under the process's current directory.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"
#include "core/wire/request.h"

#define PROGRAM "program"

typedef struct {
    const char *path; // under PROGRAM
    Text text;
} SourceFile;

typedef Array(SourceFile) SourceFiles;
typedef Array(Text) Texts;

typedef struct {
    Arena arena;
    uint64_t random;
    SourceFiles original;
    SourceFiles files;    // as they are on disk
    SourceFiles accepted; // as they last compiled, or the original
    bool is_refused;      // the last request failed
    TextBuffer log;       // what was done, a line for each step
} History;

// From 0 to `bound` - 1, or 0.
static inline size_t history_pick(History *history, size_t bound) {
    history->random += 0x9E3779B97F4A7C15U;
    __uint128_t product = (__uint128_t)history->random * (history->random ^ 0xD1B54A32D192ED03U);
    return bound ? ((uint64_t)product ^ (uint64_t)(product >> 64)) % bound : 0;
}

static inline bool history_one_in(History *history, size_t chances) {
    return history_pick(history, chances) == 0;
}

#define PICK(history, sequence) ((sequence).items[history_pick(history, (sequence).count)])
#define PICK_FIXED(history, array) ((array)[history_pick(history, COUNT_OF(array))])

// tree.c
// A file becomes `main.sec`; a directory is taken whole.
SourceFiles tree_load(Arena *arena, const char *path);
// Makes the disk hold `wanted`, saving each changed file in one of the ways that editors do.
void tree_store(History *history, SourceFiles wanted);
// Renames a file or directory.
void tree_rename(History *history, const char *from, const char *to);
SourceFiles tree_snapshot(History *history);
void tree_remove(const char *path);

// edits.c
void edit_randomly(History *history);
Texts edit_split_lines(Arena *arena, Text text);
// The names of the statics in `text`.
Texts edit_static_names(Arena *arena, Text text);

// What a user would see of a request.
typedef struct {
    int status;
    Text output;
    Text errors;
} Outcome;

// A compiler that keeps what it can between requests, and the same one afresh.
typedef struct {
    void *context;
    bool runs_programs;
    Outcome (*warm)(void *context, Words arguments);
    Outcome (*cold)(void *context, Words arguments);
    void (*interrupt)(void *context, Words arguments); // starts a warm request, and cancels it
    void (*restart)(void *context);
} Subject;

// embedded.c: databases in this process, whose thread needs the compiler's stack.
Subject subject_embedded(History *history, const char *library);
// processes.c: the real client and server.
Subject subject_processes(History *history, const char *secc);
