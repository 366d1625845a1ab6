// Plays a history: after each edit it asks the warm and the cold compiler the same, and compares what they say.
#pragma once

#include "history.h"

typedef struct {
    uint64_t edits;
    uint64_t compared;
    uint64_t accepted; // of those, the requests that succeeded
    uint64_t cancellations;
    uint64_t restarts;
} Tally;

// False, with the reason in the history's log, at the first difference or broken invariant.
bool requests_play(History *history, const Subject *subject, size_t edits, Tally *tally);
