// A toy language of queries. Each is named by a letter and computes a sum, by the steps of its formula:
//
//   X    add the result of X           !    note the sum          %    keep only the sum's lowest bit
//   @X   add a digest of X's notes     ^X   adopt X               0    set the sum to zero
//   ?    take the next step only if the sum is odd                #    break an invariant
//   +    add one
//
// An input has no formula: it yields the number that the test gave it.
#pragma once

#include "core/engine/engine.h"

// Domain 0 is "no domain".
enum { NAME_COUNT = 128, DOMAIN_COUNT = 3, LAYER_COUNT = 3, FORMULA_LIMIT = 48 };

typedef struct {
    bool defined;
    QueryKind kind;
    uint8_t layer;
    bool has_domain;
    char formula[FORMULA_LIMIT];
    uint64_t input[DOMAIN_COUNT];
} Rule;

typedef struct {
    Rule rules[NAME_COUNT];
} Program;

// All that a query yields, with other queries given by name. Unused bytes are zero.
typedef struct {
    uint64_t result;
    uint64_t notes[FORMULA_LIMIT];
    uint64_t note_count;
    char adopted[FORMULA_LIMIT];
    char cycle[NAME_COUNT];
} Answer;

// What a formula acts on. A read returns false if its answer is not known, which stops the formula.
typedef struct {
    void *self;
    bool (*read_result)(void *self, char name, uint64_t *result);
    bool (*read_notes)(void *self, char name, Answer *answer);
    void (*note)(void *self, uint64_t sum);
    void (*adopt)(void *self, char name);
} Effects;

static inline const Rule *program_rule(const Program *program, char name) {
    return &program->rules[(unsigned char)name];
}

// Says whether the formula ran to its end.
bool formula_run(const Rule *rule, uint64_t domain, const Effects *effects, uint64_t *sum);
// Compares all but the results. A cycle may start at any member.
bool answer_has_same_notes(const Answer *left, const Answer *right);
