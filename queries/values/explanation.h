// What tools show of a compile-time value: `secc why`, and an editor's hover. It is all derived from the program, so
// it does not depend on what was cached. Texts live in the request's arena, and places point into the database.
#pragma once

#include "core/diagnostics/diagnostic.h"

typedef enum { MENTIONS_VALUE, MENTIONS_FUNCTION, MENTIONS_SIZE } ValueMentionKind;

typedef struct {
    ValueMentionKind kind;
    uint64_t id; // tells apart those of one name
    Text name;
    Place place; // none for a size, and for what the compiler wrote
} ValueMention;

typedef Span(ValueMention) ValueMentions;

typedef struct {
    ValueMention function;
    uint64_t steps; // without those of its callees
    uint64_t calls;
} FunctionCost;

typedef struct {
    ValueMention reader;
    ValueMention read;
} ValueReading;

typedef struct {
    ValueMention value;
    Text role; // what requires it
    Text type;
    Text text; // abridged; empty if the evaluation failed
    uint64_t steps;
    Span(FunctionCost) costs;         // costliest first, up to the failure if there is one
    ValueMentions reads;              // the values and sizes that its evaluation asked for, in that order
    ValueMentions readers;            // the values whose evaluation asks for it, then the functions that name it
    Span(ValueReading) prerequisites; // of all that it needs, directly or not
} ValueExplanation;

typedef Span(ValueExplanation) ValueExplanations;
