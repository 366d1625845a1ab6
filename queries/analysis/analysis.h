// From checked source to what the back end receives: residual code, the live set, and one CodeFile per source file.
// Texts in these results are interned, and a CodeFile points only at results themselves, which never move.
#pragma once

#include "core/model/code.h"
#include "queries/resolve/names.h"
#include "queries/values/values.h"

typedef enum { REFERENCE_FUNCTION, REFERENCE_STATIC, REFERENCE_IMPORT } ReferenceKind;

HASHED_BEGIN
typedef struct {
    InstanceId instance;
    uint64_t kind; // ReferenceKind
} Reference;

typedef struct {
    Symbol name;
    uint64_t is_imported; // the address of a function that C defines
} InstanceSymbol;
HASHED_END

typedef Span(Reference) ReferenceList;

DECLARE_QUERY(instance_symbol, InstanceId, InstanceSymbol);

typedef struct {
    CodeFunction function;    // it has no name if it failed
    ItemId item;              // that its positions are relative to; none for a generated function
    ReferenceList references; // one for each symbol
} Residual;

DECLARE_QUERY(residual_function, InstanceId, Residual);
void residual_fingerprint(Fingerprint *sum, const Residual *residual);

typedef struct {
    FileId file;           // that it is emitted with; none if it failed
    ReferenceList targets; // sorted, so that reordering statements changes nothing
} References;

// What a function or a static makes live. Most edits leave this as it was, and so leave the live set alone.
DECLARE_QUERY(live_references, Reference, References);
void references_fingerprint(Fingerprint *sum, const References *references);

HASHED_BEGIN
typedef struct {
    FileId file;
    uint64_t first; // in the live set's members
    uint64_t count;
} LiveFile;
HASHED_END

typedef struct {
    Span(LiveFile) files; // by path
    ReferenceList members;
    bool calls_c;
} LiveSet;

// All that the start-up code, the panic handler and the exports reach. It adopts the reports of whatever among that
// failed.
DECLARE_QUERY(live_set, ModuleId, LiveSet);
void live_set_fingerprint(Fingerprint *sum, const LiveSet *set);
DECLARE_QUERY(live_in_file, FileId, ReferenceList);
void reference_list_fingerprint(Fingerprint *sum, const ReferenceList *list);

DECLARE_QUERY(code_file, FileId, CodeFile);
void code_file_fingerprint(Fingerprint *sum, const CodeFile *file);

// The module's `main`. It reports one that is missing, or is not exactly `fn main() int`.
DECLARE_QUERY(entry_point, ModuleId, ItemId);
// For a live set in which nothing failed. Only the list of files is in `arena`.
CodeProgram analysis_program(Db *db, Arena *arena);

// The Semantic IR of all that the program's modules declare without generics, and of the instances that they require.
DECLARE_QUERY(program_ir_text, ModuleId, Symbol);
