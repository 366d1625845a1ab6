// What the back end receives: the live functions and data of a program, residual and self-contained. Types have become
// sizes and offsets, and instances have become symbols. The front end owns all of it, until its next request.
#pragma once

#include "core/model/ir.h"

HASHED_BEGIN
typedef struct {
    uint32_t line;   // counted from the first line of the function's item, which is 0
    uint32_t column; // from 1
} CodePosition;
HASHED_END

// A symbol's name is unique in its program, may hold any character, and is also what users see (`geometry.Area`).
typedef struct {
    Text name;
} CodeSymbol;

typedef struct {
    Fingerprint fingerprint; // of everything below, so with the code-generation options it is the key of object code
    Text name;
    bool is_not_reentrant; // it is known never to be entered while it is active
    IrFunction ir;
    Span(CodePosition) positions; // the first is that of the function itself
    Span(CodeSymbol) symbols;
} CodeFunction;

// The pointer at `offset` is the address of `symbol` plus `addend`.
typedef struct {
    uint64_t offset;
    uint64_t addend;
    Text symbol;
} CodeRelocation;

typedef struct {
    Fingerprint fingerprint;
    Text name;
    uint64_t size;
    uint32_t alignment;
    bool is_mutable;
    Span(uint8_t) bytes; // in the target's layout and byte order; empty if they are all zero
    Span(CodeRelocation) relocations;
} CodeData;

typedef struct {
    const CodeFunction *function;
    uint32_t first_line; // of its item in the file, from 1
} PlacedFunction;

typedef struct {
    const CodeData *data;
} PlacedData;

// What one source file contributes. An edit changes few fingerprints here, so a rebuild can skip the other files.
typedef struct {
    Fingerprint fingerprint;
    Text path;       // relative to the workspace, or to the library
    bool in_library; // the path is relative to the library
    Span(PlacedFunction) functions;
    Span(PlacedData) data;
} CodeFile;

// An interrupt handler, and the symbol under which the processor enters it.
typedef struct {
    Text function;
    Text symbol;
} CodeHandler;

// The order of files, and of what is in them, depends on the source alone.
typedef struct {
    Span(CodeFile) files;
    // Called once by the start-up code, with the initial stack pointer. It does not return.
    Text start;
    // Called for a failed check or IR_PANIC, and does not return. Its parameters are, each of the target's width:
    //   reason, line within the item, column, address of the Origin, address of the message, size of the message
    // An Origin is five such words: address and size of the file's path, address and size of the function's name, and
    // the item's first line. The back end makes them outside the functions' code, so moving an item compiles nothing.
    Text panic;
    // It has a live call of an imported function, so it starts through the C library. See foreign.h for C's symbols.
    bool calls_c;
    Span(CodeSymbol) imports; // each must link, even if optimisation leaves no use of it
    Span(CodeSymbol) exports;
    Span(CodeHandler) handlers;
    Span(CodeSymbol) public_functions; // of a library, which keeps them though C cannot name them
} CodeProgram;
