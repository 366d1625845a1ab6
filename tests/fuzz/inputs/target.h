// What a fuzz target gives to libFuzzer or to replay.c. A target aborts on a finding, and keeps no input.
#pragma once

#include "core/base/invariant.h"
#include "core/base/text.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
// Optional.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t largest, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t largest, unsigned seed);

// Takes what stands before the next `separator`, or all that is left, off the front of `input`.
static inline Text target_take_until(Text *input, char separator) {
    const char *end = memchr(input->bytes, separator, input->size);
    Text taken = {input->bytes, end ? (size_t)(end - input->bytes) : input->size};
    size_t passed = taken.size + (end != NULL);
    *input = (Text){input->bytes + passed, input->size - passed};
    return taken;
}

// No import, manifest or request may lead the compiler out of a workspace or the library.
static inline void target_require_below_root(Arena *arena, Text path) {
    if (!path.size) return;
    INVARIANT(path.bytes[0] != '/' && !strstr(text_format(arena, "/%.*s/", TEXT_ARG(path)).bytes, "/../"));
}
