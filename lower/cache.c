#include "lower/cache.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/queue.h>

enum { FIRST_BUCKET_COUNT = 256 };

struct CacheEntry {
    CacheKey key;
    CacheEntry *next_in_bucket;
    TAILQ_ENTRY(CacheEntry) by_use;
    size_t holders; // the cache is one, until it drops the entry
    size_t size;
    alignas(max_align_t) char bytes[];
};

struct Cache {
    pthread_mutex_t lock;
    CacheEntry **buckets;
    size_t bucket_count;
    size_t entry_count;
    TAILQ_HEAD(, CacheEntry) by_use; // the least recently used is first
    size_t bytes_held;
    size_t byte_limit;
};

static CacheEntry **find_link(Cache *cache, Fingerprint identity) {
    CacheEntry **link = &cache->buckets[identity.low & (cache->bucket_count - 1)];
    while (*link && !fingerprint_equal((*link)->key.identity, identity)) link = &(*link)->next_in_bucket;
    return link;
}

static void add_to_bucket(Cache *cache, CacheEntry *entry) {
    entry->next_in_bucket = NULL;
    *find_link(cache, entry->key.identity) = entry;
}

static void set_bucket_count(Cache *cache, size_t count) {
    free((void *)cache->buckets);
    cache->buckets = (CacheEntry **)heap_zeroed(count, sizeof(CacheEntry *));
    cache->bucket_count = count;
    for (CacheEntry *entry = TAILQ_FIRST(&cache->by_use); entry; entry = TAILQ_NEXT(entry, by_use)) {
        add_to_bucket(cache, entry);
    }
}

static void let_go(CacheEntry *entry) {
    if (--entry->holders == 0) free(entry);
}

static void drop(Cache *cache, Fingerprint identity) {
    CacheEntry **link = find_link(cache, identity);
    CacheEntry *entry = *link;
    if (!entry) return;
    *link = entry->next_in_bucket;
    TAILQ_REMOVE(&cache->by_use, entry, by_use);
    cache->entry_count--;
    cache->bytes_held -= sizeof *entry + entry->size;
    let_go(entry);
}

static void trim(Cache *cache, size_t byte_limit) {
    while (cache->bytes_held > byte_limit) drop(cache, TAILQ_FIRST(&cache->by_use)->key.identity);
}

Cache *cache_create(size_t byte_limit) {
    Cache *cache = heap_zeroed(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    TAILQ_INIT(&cache->by_use);
    cache->byte_limit = byte_limit;
    set_bucket_count(cache, FIRST_BUCKET_COUNT);
    return cache;
}

void cache_destroy(Cache *cache) {
    trim(cache, 0);
    pthread_mutex_destroy(&cache->lock);
    free((void *)cache->buckets);
    free(cache);
}

size_t cache_bytes_held(Cache *cache) {
    pthread_mutex_lock(&cache->lock);
    size_t bytes = cache->bytes_held;
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}

void cache_set_limit(Cache *cache, size_t byte_limit) {
    pthread_mutex_lock(&cache->lock);
    cache->byte_limit = byte_limit;
    trim(cache, byte_limit);
    pthread_mutex_unlock(&cache->lock);
}

CacheEntry *cache_find(Cache *cache, CacheKey key) {
    pthread_mutex_lock(&cache->lock);
    CacheEntry *entry = *find_link(cache, key.identity);
    if (entry && !fingerprint_equal(entry->key.version, key.version)) entry = NULL;
    if (entry) {
        entry->holders++;
        TAILQ_REMOVE(&cache->by_use, entry, by_use);
        TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    }
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

CacheEntry *cache_insert(Cache *cache, CacheKey key, Text bytes) {
    CacheEntry *entry = heap_alloc(sizeof *entry + bytes.size);
    *entry = (CacheEntry){.key = key, .holders = 2, .size = bytes.size};
    if (bytes.size) memcpy(entry->bytes, bytes.bytes, bytes.size);

    pthread_mutex_lock(&cache->lock);
    drop(cache, key.identity);
    if (++cache->entry_count > cache->bucket_count) set_bucket_count(cache, cache->bucket_count * 2);
    add_to_bucket(cache, entry);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    cache->bytes_held += sizeof *entry + entry->size;
    trim(cache, cache->byte_limit);
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

void cache_release(Cache *cache, CacheEntry *entry) {
    if (!entry) return;
    pthread_mutex_lock(&cache->lock);
    let_go(entry);
    pthread_mutex_unlock(&cache->lock);
}

Text cache_entry_bytes(const CacheEntry *entry) {
    return (Text){entry->bytes, entry->size};
}
