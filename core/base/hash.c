#include "core/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

void fingerprint_add(Fingerprint *fingerprint, const void *bytes, size_t size) {
    XXH128_hash_t piece = XXH3_128bits(bytes, size);
    uint64_t chain[] = {fingerprint->low, fingerprint->high, piece.low64, piece.high64};
    XXH128_hash_t sum = XXH3_128bits(chain, sizeof chain);
    *fingerprint = (Fingerprint){sum.low64, sum.high64};
}
