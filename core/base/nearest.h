// Finds the name that a misspelt one most likely meant. The answer does not depend on the order of the offers.
#pragma once

#include "core/base/text.h"

// Start one as `Nearest nearest = {.wanted = text}`. `best` is empty while nothing offered is close enough.
typedef struct {
    Text wanted;
    Text best;
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, Text candidate);
