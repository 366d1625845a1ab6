// What an editor can ask of the front end. Answers know nothing of any protocol. Their texts live in the request's
// arena, and their places point into the database until a file is next invalidated.
#pragma once

#include "queries/compiler.h"

typedef enum {
    ASK_MEMBERSHIP,  // is_member: the file belongs to the plan's program
    ASK_PROGRAMS,    // count: the files in the directory `file` that declare a `main`, up to 2
    ASK_DIAGNOSTICS, // diagnostics: of the program and the file's module
    ASK_EXCLUDED,    // places: the items of the file that the plan leaves out
    ASK_HOVER,       // places: the name or expression; declaration, documentation, facts
    ASK_DEFINITION,  // places, as for the next three
    ASK_TYPE_DEFINITION,
    ASK_IMPLEMENTATIONS,
    ASK_REFERENCES, // without declarations unless `with_declarations`
    ASK_HIGHLIGHTS, // the same in this file alone, with declarations
    ASK_RENAME,     // edits, to `text`; places: the name. Without a text it only checks that the name can be changed
    ASK_COMPLETION, // symbols; places: the text that they replace; edits: the import that they need
    ASK_SIGNATURES, // signatures, and count: the active one
    ASK_OUTLINE,    // symbols of the file
    ASK_SYMBOLS,    // symbols of the workspace that match `text`
    ASK_CALLABLE,   // symbols: the function that is named there
    ASK_CALLERS,    // symbols, with their `calls`
    ASK_CALLEES,
    ASK_TOKENS, // symbols: every name of the file, in order
    ASK_HINTS,  // edits: texts to show at places between `offset` and `end`
    ASK_FIXES,  // fixes, for the diagnostics there
} IdeAsk;

typedef struct {
    IdeAsk ask;
    SourcePath file;
    uint32_t offset;
    uint32_t end;
    Text text;
    bool with_declarations;

    bool omits_cost; // of a value, which takes a second evaluation
} IdeQuestion;

typedef enum {
    IDE_MODULE,
    IDE_STRUCT,
    IDE_ENUM, // or a union
    IDE_INTERFACE,
    IDE_TYPE, // any other, a unit, or an impl
    IDE_GENERIC,
    IDE_FUNCTION,
    IDE_METHOD,
    IDE_PROPERTY,
    IDE_FIELD,
    IDE_MEMBER, // of an enum, or a variant
    IDE_CONSTANT,
    IDE_STATIC, // a mutable one
    IDE_PARAMETER,
    IDE_LOCAL,
    IDE_KEYWORD,
    IDE_KIND_COUNT
} IdeKind;

typedef Array(Place) PlaceList;

typedef struct {
    IdeKind kind;
    Text name;
    Text detail; // its declaration or its type
    Text documentation;
    Text container;
    Place place; // of its name
    Place whole;
    size_t depth; // in an outline, where members follow their owner
    bool is_declaration;
    bool is_from_library;
    PlaceList calls;
} IdeSymbol;

typedef struct {
    Place place;
    Text text;
} IdeEdit;

typedef struct {
    Text title;
    size_t diagnostic; // its index in the answer
    IdeEdit edit;
} IdeFix;

typedef struct {
    const char *label;
    Text text;
    bool is_code;
    bool depends_on_plan;
} IdeFact;

typedef struct {
    Text label;
    Text documentation;
    Array(Text) parameters; // parts of the label
    size_t active_parameter;
} IdeSignature;

typedef struct {
    bool cancelled;
    bool broken;  // as in a CompilerAnswer
    Text refusal; // why there is no answer, for the user
    bool is_member;
    size_t count;
    Diagnostics diagnostics;
    PlaceList places;
    Text declaration;
    Text documentation;
    Array(IdeFact) facts;
    Array(IdeSymbol) symbols;
    Array(IdeEdit) edits;
    Array(IdeFix) fixes;
    Array(IdeSignature) signatures;
    CompilerStats stats;
} IdeAnswer;

// The request gives the plan; of its goal, only whether it is one of testing counts.
IdeAnswer ide_answer(Db *db, const CompilerRequest *request, const IdeQuestion *question, Arena *arena);
