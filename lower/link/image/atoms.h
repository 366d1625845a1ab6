// The loaded part of an image. An atom is one function with its constants and Origin, or one static. Each symbol knows
// the places that refer to it, so moving an atom patches those and reads nothing else.
#pragma once

#include "lower/link/image/sections.h"
#include "lower/link/relocatable.h"

typedef struct Atom Atom;
typedef struct LinkedSymbol LinkedSymbol;
typedef struct Definition Definition;

// Start one with atoms_begin. Atoms are on the heap, and each must be retired and freed.
typedef struct {
    Sections *sections;
    Arena arena;
    Array(LinkedSymbol *) symbols;
    Map symbol_numbers;              // from the hash of a spelling, plus one
    Array(Definition *) table;       // the entries of the symbol table, after its null one
    Array(LinkedSymbol *) unsettled; // since atoms_settle, these were first named, or lost or changed their address
    size_t bytes_held;               // besides the sections
    bool has_failed;                 // something needs a full linker, and the image is of no more use
} Atoms;

void atoms_begin(Atoms *atoms, Sections *sections);
void atoms_end(Atoms *atoms);

// Undefines its symbols. Until it is freed it keeps its blocks, for a successor that defines the same name.
void atom_retire(Atoms *atoms, Atom *atom);
// Places all that is in `source`, which has at most one section of each name.
Atom *atom_add(Atoms *atoms, const Relocatable *source);
void atom_free(Atoms *atoms, Atom *atom);

// Patches what refers to symbols that have moved, and fails if any that is referred to is undefined.
void atoms_settle(Atoms *atoms);
// 0 if it is undefined.
uint64_t atoms_address_of(Atoms *atoms, Text spelling);

typedef Span(DebugFunction) AtomFunctions;

// They have no file, and symbols without a section, whose values are addresses.
AtomFunctions atom_functions(const Atom *atom);
