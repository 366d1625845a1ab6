// The back end: residual functions and data -> Sec dialect -> MLIR's LLVM dialect -> LLVM -> objects -> a linked file.
// It decides nothing about the language. This header shows nothing of MLIR or LLVM.
#pragma once

#include "core/base/store.h"
#include "core/model/code.h"
#include "core/model/platform.h"
#include "core/model/product.h"

#include <stdatomic.h>

// The worker threads and the cache of object code. One serves the whole process, from any number of threads.
typedef struct Backend Backend;

Backend *lower_create(unsigned threads);
void lower_destroy(Backend *backend);
size_t lower_bytes_held(Backend *backend);
// Bounds the object code, the executables kept for patching and the MLIR contexts. The last executable always stays.
void lower_limit_memory(Backend *backend, size_t bytes);
// Drops the executables kept for patching, and removes their spare files.
void lower_forget_outputs(Backend *backend);

typedef enum { LINK_LIBRARY_NAME, LINK_FILE, LINK_SHARED_FILE } LinkInputKind;

typedef struct {
    LinkInputKind kind;
    const char *name; // for a file, its absolute path
} LinkInput;

typedef Span(LinkInput) LinkInputs;

typedef struct {
    const Platform *platform;
    TargetKind kind;
    bool optimize;
    bool debug_information;
    Text workspace_root; // absolute; only debug information mentions the two roots
    Text library_root;
    const char *linker_script;    // absolute; with it, firmware becomes an image. May be NULL
    LinkInputs inputs;            // any of these brings the C library too
    const atomic_bool *cancelled; // may be NULL
    // With this, a debug executable is patched from one build to the next, through a spare file that is kept there.
    // Without it, the output's bytes depend on the program alone.
    const char *spare_directory;
    bool always_uses_lld;
    const Store *store; // of object code; may be NULL
    // An optimised build may be split. Then a `part`, from 1, links nothing, and puts the object code of its share of
    // the functions in `parts`, in order. Without one, code is looked for there before it is compiled.
    unsigned part_count;
    unsigned part;
    const Store *parts;
} LowerOptions;

typedef enum {
    LOWER_OK,
    LOWER_CANCELLED,
    LOWER_TOOL_FAILED,  // the linker is missing, or has refused
    LOWER_UNWRITABLE,   // the output cannot be written
    LOWER_BAD_ASSEMBLY, // the assembler refused the program's own text
    LOWER_UNSUPPORTED,  // an implementation gap
    LOWER_BROKEN,       // an invariant failure, such as a verifier's message
} LowerStatus;

// Its text lives in the caller's arena: what went wrong, or what was emitted.
typedef struct {
    LowerStatus status;
    Text text;
    Text help;                    // may be empty
    const CodeFunction *function; // whose source is at fault, at `position`; else NULL
    CodePosition position;
    uint64_t functions_compiled;
    uint64_t functions_reused;
    uint64_t bytes_written; // to the output, by the linker inside the server
    uint64_t compile_nanoseconds;
    uint64_t link_nanoseconds;
} LowerResult;

// Replaces the file at the absolute path `output` with the product, of permissions `mode`, atomically: a failure
// leaves the old file whole, and a program running from it is not disturbed.
LowerResult lower_build(Backend *backend, const CodeProgram *program, const LowerOptions *options, const char *output,
                        unsigned mode, Arena *arena);

typedef enum { EMIT_SEC_MLIR, EMIT_MLIR, EMIT_LLVM } EmitStage;

LowerResult lower_emit(Backend *backend, const CodeProgram *program, const LowerOptions *options, EmitStage stage,
                       Arena *arena);
