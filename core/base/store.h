// Results that outlive the process: bytes by the fingerprint of all that they depend on. Whoever does I/O supplies the
// callbacks, which any thread may call. A store may forget anything, but never gives other bytes than were put.
#pragma once

#include "core/base/hash.h"
#include "core/base/text.h"

typedef struct {
    void *context;
    // False on a miss. The bytes are in the arena, aligned for any type.
    bool (*get)(void *context, Fingerprint key, Arena *arena, Text *bytes);
    // Copies the bytes, and does not wait for the disk.
    void (*put)(void *context, Fingerprint key, Text bytes);
} Store;
