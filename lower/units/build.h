// One build: the program is divided into units for the linker, and what the cache lacks into tasks for the workers.
#pragma once

#include "lower/codegen/workers.h"
#include "lower/link/link.h"

typedef struct {
    CacheKey key;
    CacheEntry **packed;
} Destination;

// All that it points to lives in the link's arena.
typedef struct {
    const CodeProgram *program;
    Link link;
    Fingerprint code_options; // all that object code depends on, besides its functions
    Fingerprint unit_options; // and what a unit for the linker depends on too
    Tasks tasks;
    uint64_t functions_missing;          // from the cache
    _Atomic uint64_t functions_compiled; // of those, so far
    uint64_t functions_elsewhere;        // in other parts
    Array(Destination) part_code;        // if only a part is built
} Build;

// Functions that are compiled as one module, and where their object code goes.
typedef struct {
    Build *build;
    size_t function_count; // without those that are imported
    ModuleSource source;
    Array(Member) members;
    size_t instruction_count;
    Array(Destination) destinations; // one for each member, or one for all if they are optimised
} Batch;

Build unit_build_begin(const CodeProgram *program, Link link);
// Releases the entries that the units hold.
void build_end(Build *build);

// The unit stays where it is only until the next is added. Its code never moves, once room has been reserved for it.
LinkUnit *build_add_unit(Build *build, CacheKey key);
void build_reserve_code(Build *build, LinkUnit *unit, size_t code_count);
// The unit for a source file, or NULL if the linker still has it. It has the file's data, and no code yet.
LinkUnit *build_add_file(Build *build, const CodeFile *file);
void build_add_runtime(Build *build);

// Object code from memory, or else from the parts or the store. NULL if none has it.
CacheEntry *build_find_code(const Build *build, CacheKey key);

// In place of linking, once the tasks of a part have run.
void build_put_part(const Build *build);

// A batch is compiled once the build's tasks are run.
Batch *build_add_batch(Build *build);
void batch_add_member(Build *build, Batch *batch, Member member);

// debug.c: a unit for each file, and object code for each function.
void build_plan_debug(Build *build, unsigned thread_count);
// release.c: units of many functions, which are optimised and cached whole.
void build_plan_release(Build *build);
// wasm.c: a batch for a file's data, or NULL if it need not be compiled.
Batch *build_add_wasm_data(Build *build, const CodeFile *file);
