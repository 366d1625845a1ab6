// What is known about the nodes of one body. The walk of flow/ notes where each value came from and which tests
// dominate each read; constants and intervals are worked out from those notes only when a rule asks.
// Everything here is in scratch memory.
#pragma once

#include "queries/proofs/operations/interval.h"
#include "queries/report/report.h"
#include "queries/types/body.h"
#include "queries/types/declared.h"

typedef enum {
    FACT_MEASURED, // the length of the sequence was read
    FACT_COMPARED, // `value op other` holds, or for a sequence `Len op other`
    FACT_VARIANT,  // the place holds variant `variant` (OP_EQUAL), or does not (OP_NOT_EQUAL)
    FACT_EMPTY,    // the local has no value yet
} FactKind;

// One of a list of facts about a place, latest first. A change of the place ends the list, so two lists with the same
// `first` speak of the same place, unchanged.
typedef struct Fact Fact;
struct Fact {
    FactKind kind;
    Operator op;
    uint32_t variant;
    uint32_t depth;
    const Expr *other;
    Fact *previous;
    Fact *leap; // an earlier one, such that any is found in a logarithmic number of steps
    const Fact *first;
    const Interval *narrowed; // by this fact and those before it, once that was asked for
};

// The constant conditions under which control comes to a point; NULL if it does whatever they are.
typedef struct Premise Premise;
struct Premise {
    const Expr *condition; // NULL where two ways meet: then `previous` or `alternative` must hold
    bool truth;
    enum { PREMISE_UNDECIDED, PREMISE_HOLDS, PREMISE_FAILS } verdict;
    Premise *previous;
    Premise *alternative;
};

// How much of a constant a node is. Each grade counts for all that those before it count for.
typedef enum {
    GRADE_UNKNOWN, // not asked yet
    GRADE_RUN_TIME,
    GRADE_HELD,    // an immutable local with a constant initializer, perhaps converted: it can prove an operation safe
    GRADE_FIXED,   // a part of a constant, or a plan fact: it can also exclude a branch
    GRADE_KNOWN,   // the language's "constant": it can also show that an operation fails
    GRADE_LITERAL, // literals and operators alone: it can also make a statement unreachable
} Grade;

typedef struct {
    Fact *facts; // about the place of a LOCAL, LENGTH, ELEMENT or SLICE, when it ran
    const Interval *interval;
    Grade grade;
} NodeNotes;

typedef struct {
    Db *db;
    const Body *body;
    NodeNotes *nodes;
    const Expr **declarations; // for each local, its LET, ALIAS or FOR_RANGE, or NULL
} Prover;

// A node that may be reached and that has a check, or calls something.
typedef struct {
    const Expr *expr;
    Premise *premise;
    uint32_t lambda; // that it stands in, or 0
} Operation;

typedef Array(Operation) Operations;

Prover prover_for(Db *db, const Body *body);

static inline NodeNotes *prover_notes(const Prover *prover, const Expr *expr) {
    return &prover->nodes[expr - prover->body->nodes.items];
}

static inline Site prover_site(const Prover *prover, const Expr *expr) {
    return body_site(prover->body, expr);
}

// What a local always stands for: the initializer of an immutable one, or the place of an alias. Otherwise NULL.
const Expr *prover_source(const Prover *prover, uint32_t local);
// The place that a value is read from, seen through changes of type alone. NULL if the value is computed.
const Expr *expr_read_place(const Expr *value);
// The child, or NULL if it is absent.
const Expr *expr_optional(const Expr *expr, size_t index);
// Whether its values are integers: so are those of `bool`, `char`, `rune` and most enums.
bool type_is_discrete(Db *db, TypeId type);
// The length of a fixed array, unless that depends on a generic parameter.
bool type_fixed_length(Db *db, TypeId type, uint64_t *length);
