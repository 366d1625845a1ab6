// Mutations that keep an input's form. Nearly every change to a byte is a syntax error, behind which nothing runs.
// Results live in the mutator's arena, and a `donor` of words and lines may be the text itself.
#pragma once

#include "core/base/text.h"

typedef struct {
    Arena arena;
    unsigned seed;
} Mutator;

// A target that is linked with the mutator defines this.
Text target_mutate(Mutator *mutator, Text input, Text donor, size_t largest);

// A number below `count`.
size_t mutator_pick(Mutator *mutator, size_t count);
Text mutator_pick_lines(Mutator *mutator, Text text, size_t count);
// `part` lies in `text`.
Text mutator_replace(Mutator *mutator, Text text, Text part, Text replacement);
Text mutator_change_bytes(Mutator *mutator, Text text, size_t largest);
Text mutator_change_program(Mutator *mutator, Text text, Text donor, size_t largest);
