// Makes one MLIR module of some functions, in two steps: with the Sec dialect, and then without it.
#pragma once

#include "lower/mlir/function.h"

typedef enum {
    MEMBER_EXPORTED,
    MEMBER_INTERNAL, // nothing outside the module refers to it
    MEMBER_IMPORTED, // another module defines it, and it is here only to be inlined
} MemberRole;

typedef struct {
    const CodeFunction *function;
    MemberRole role;
    const bool *stays_a_call; // by its symbols: whether that callee is never inlined into it. May be NULL
} Member;

// All that the code of a module depends on.
typedef struct {
    const Target *target;
    bool optimize;
    bool debug_information;
    Text panic;
    Span(Member) members;
    Span(PlacedData) data; // to be shown, or for WebAssembly: other data does not pass through LLVM
    // For WebAssembly, whose linker knows functions by their types: those that it names and others define.
    Array(const CodeFunction *) declared;
} ModuleSource;

// Its memory is the builder's.
typedef struct {
    Builder *builder;
    const ModuleSource *source;
    Array(Function) functions;
    const CodeFunction *current; // the function that is being translated, to explain a failure
} Module;

void module_translate(Module *module, Text data_layout);
void module_rewrite_sec_dialect(Module *module);

// data.c
void module_define_data(Module *module);
