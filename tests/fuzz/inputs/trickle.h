// A stream that arrives a few bytes at a time. What is unread always ends where its block of the heap does, so that
// AddressSanitizer sees a decoder look ahead.
#pragma once

#include "core/base/text.h"

// Start one as `Trickle trickle = {.to_come = stream}`.
typedef struct {
    Text to_come;
    Text unread;
    char *block;
} Trickle;

// False at the end of the stream, when it has freed its block.
bool trickle_more(Trickle *trickle);
