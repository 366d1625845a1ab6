// From checked source to what the back end receives: residual code, and one CodeFile per source file. facts/ works on
// one function, and graph/ on the whole program.
// Texts in these results are interned, and a CodeFile points only at results themselves, which never move.
#pragma once

#include "core/model/analysis.h"
#include "core/model/code.h"
#include "queries/analysis/graph/graph.h"

HASHED_BEGIN
typedef struct {
    Symbol name;
} InstanceSymbol;

typedef struct {
    Variant variant;
    uint64_t is_not_reentrant;
} ResidualKey;

// How far the program is optimised. It never decides validity.
typedef struct {
    uint32_t folds;
    uint32_t marks_reentrancy;
} Optimization;

typedef struct {
    FileId file;
    Optimization optimization;
} CodeKey;

typedef struct {
    ResidualKey key;
    uint32_t is_static;
    uint32_t is_written; // by the program, or by its destructor
} Emitted;
HASHED_END

DECLARE_QUERY(instance_symbol, InstanceId, InstanceSymbol);

static inline Text instance_symbol_text(Db *db, InstanceId instance) {
    return db_text(db, instance_symbol(db, instance)->name);
}

typedef struct {
    CodeFunction function;
    ItemId item; // that its positions are relative to; none for a generated function
} Residual;

// For a live function of a valid program.
DECLARE_QUERY(residual_function, ResidualKey, Residual);
void residual_fingerprint(Fingerprint *sum, const Residual *residual);
// What residual code calls for IR_ALLOCATE or IR_FREE.
InstanceId residual_heap_function(Db *db, IrOp op);

typedef Span(Emitted) EmittedList;

DECLARE_QUERY(live_in_file, CodeKey, EmittedList);

DECLARE_QUERY(code_file, CodeKey, CodeFile);
void code_file_fingerprint(Fingerprint *sum, const CodeFile *file);

// The module's `main`. It reports one that is missing, or is not exactly `fn main() int`.
DECLARE_QUERY(entry_point, ModuleId, ItemId);

// These two are for a valid program. Only their lists are in `arena`.
CodeProgram analysis_program(Db *db, Arena *arena, Optimization optimization);
ProgramAnalysis analysis_summary(Db *db, Arena *arena, bool folds);

typedef Array(Reference) DeclaredInstances;

// What the program's modules declare without generics, the instances that they require, and the lambdas of both. A
// required expression counts as a static. In scratch memory.
DeclaredInstances declared_instances(Db *db, ModuleId entry);

// The Semantic IR of the declared instances, and then what remains of the live ones after analysis.
DECLARE_QUERY(program_ir_text, LiveKey, Symbol);
