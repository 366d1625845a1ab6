// Content hashes (xxHash 3). They depend on the bytes alone, so they are equal in every process.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed Fingerprint is that of nothing; fingerprint_add extends it.
typedef struct {
    uint64_t low;
    uint64_t high;
} Fingerprint;

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

// Pieces are delimited: adding "ab" then "c" differs from adding "a" then "bc".
void fingerprint_add(Fingerprint *fingerprint, const void *bytes, size_t size);

static inline bool fingerprint_equal(Fingerprint left, Fingerprint right) {
    return left.low == right.low && left.high == right.high;
}

// What these hash must hold no pointer and no padding; declare its type between HASHED_BEGIN and HASHED_END.
#define FINGERPRINT_VALUE(fingerprint, value) fingerprint_add(fingerprint, &(value), sizeof(value))
#define FINGERPRINT_SPAN(fingerprint, span)                                                                            \
    fingerprint_add(fingerprint, (span).items, (span).count * sizeof *(span).items)

// Makes padding in the structs declared in between a build error, as their bytes are hashed or compared.
#define HASHED_BEGIN _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define HASHED_END _Pragma("GCC diagnostic pop")
