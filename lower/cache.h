// Byte strings by fingerprint, shared by all threads, with the least recently used dropped above a size bound.
#pragma once

#include "core/base/hash.h"
#include "core/base/text.h"

typedef struct Cache Cache;
typedef struct CacheEntry CacheEntry;

// The cache keeps one version for each identity. What is keyed by its content needs no version.
typedef struct {
    Fingerprint identity;
    Fingerprint version;
} CacheKey;

Cache *cache_create(size_t byte_limit);
void cache_destroy(Cache *cache);
size_t cache_bytes_held(Cache *cache);
void cache_set_limit(Cache *cache, size_t byte_limit);

// Both return an entry whose bytes stay until cache_release, even if it is dropped or replaced. NULL is a miss.
CacheEntry *cache_find(Cache *cache, CacheKey key);
CacheEntry *cache_insert(Cache *cache, CacheKey key, Text bytes);
// Accepts NULL.
void cache_release(Cache *cache, CacheEntry *entry);
// Aligned for any type.
Text cache_entry_bytes(const CacheEntry *entry);
