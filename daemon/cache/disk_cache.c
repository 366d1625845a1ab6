#include "daemon/cache/disk_cache.h"

#include "daemon/cache/catalogue.h"
#include "daemon/cache/folders.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <uv.h>

enum {
    DELAY_MILLISECONDS = 500,  // a run of edits becomes one pack
    RETRY_MILLISECONDS = 2000, // of a trim that had to spare a program
    PROMPT_ENTRIES = 8,        // more than an edit makes: another server may want these at once
    FULL_DRAFT = 8 << 20,
};

struct DiskCache {
    Store store;
    uint64_t seed;
    Catalogue *catalogue;
    pthread_t writer;

    uv_mutex_t lock; // of the rest
    uv_cond_t changed;
    uint64_t size_limit;
    Draft filling;
    Draft writing; // while the writer works it changes nothing here, so lookups may read it too
    uint64_t due;  // when the writer next works, in nanoseconds; 0 if it has nothing to do
    uint64_t rounds_begun;
    uint64_t rounds_ended;
    bool is_closing;
    char directory[];
};

static void work_within(DiskCache *cache, uint64_t milliseconds) {
    uint64_t due = uv_hrtime() + milliseconds * 1000000;
    if (cache->due && cache->due <= due) return;
    cache->due = due;
    uv_cond_broadcast(&cache->changed);
}

static bool get(void *context, Fingerprint key, Arena *arena, Text *bytes) {
    DiskCache *cache = context;
    uv_mutex_lock(&cache->lock);
    bool is_waiting = draft_get(&cache->filling, key, arena, bytes) || draft_get(&cache->writing, key, arena, bytes);
    uv_mutex_unlock(&cache->lock);
    return is_waiting || catalogue_get(cache->catalogue, key, arena, bytes);
}

// What would be trimmed at once is not kept, nor is what a stalled disk would make pile up.
static void put(void *context, Fingerprint key, Text bytes) {
    DiskCache *cache = context;
    uv_mutex_lock(&cache->lock);
    size_t size = cache->filling.size + bytes.size;
    if (size < cache->size_limit && size < PACK_LARGEST / 4) {
        draft_add(&cache->filling, cache->seed, key, bytes);
        work_within(cache, size >= FULL_DRAFT || size >= cache->size_limit / 4 ? 0 : DELAY_MILLISECONDS);
    }
    uv_mutex_unlock(&cache->lock);
}

// A large draft's pages go back to the system, since the request that made it may be about to link as much.
static void release_written(DiskCache *cache) {
    uv_mutex_lock(&cache->lock);
    bool was_large = cache->writing.size >= FULL_DRAFT;
    draft_clear(&cache->writing);
    uv_mutex_unlock(&cache->lock);
    if (was_large) malloc_trim(0);
}

// The lock is held, except during I/O.
static void write_and_trim(DiskCache *cache) {
    cache->due = 0;
    cache->rounds_begun++;
    cache->writing = cache->filling;
    cache->filling = (Draft){0};
    uint64_t size_limit = cache->size_limit;
    uv_mutex_unlock(&cache->lock);
    if (cache->writing.size) catalogue_add(cache->catalogue, &cache->writing);
    release_written(cache);
    bool fits = folders_trim(cache->directory, size_limit);
    uv_mutex_lock(&cache->lock);
    if (!fits) work_within(cache, RETRY_MILLISECONDS);
    cache->rounds_ended++;
    uv_cond_broadcast(&cache->changed);
}

static void *serve(void *context) {
    DiskCache *cache = context;
    uv_mutex_lock(&cache->lock);
    while (!cache->is_closing) {
        uint64_t now = uv_hrtime();
        if (!cache->due) {
            uv_cond_wait(&cache->changed, &cache->lock);
        } else if (now < cache->due) {
            uv_cond_timedwait(&cache->changed, &cache->lock, cache->due - now);
        } else {
            write_and_trim(cache);
        }
    }
    uv_mutex_unlock(&cache->lock);
    return NULL;
}

static void destroy(DiskCache *cache) {
    catalogue_destroy(cache->catalogue);
    uv_cond_destroy(&cache->changed);
    uv_mutex_destroy(&cache->lock);
    free(cache);
}

DiskCache *disk_cache_open(const char *directory, const char *build) {
    size_t directory_size = strlen(directory) + 1;
    DiskCache *cache = heap_zeroed(1, sizeof *cache + directory_size);
    memcpy(cache->directory, directory, directory_size);
    cache->store = (Store){cache, get, put};
    cache->seed = hash_bytes(build, strlen(build), 0);
    cache->catalogue = catalogue_create(cache->directory, cache->seed);
    uv_mutex_init(&cache->lock);
    uv_cond_init(&cache->changed);
    if (pthread_create(&cache->writer, NULL, serve, cache) == 0) return cache;
    destroy(cache);
    return NULL;
}

void disk_cache_close(DiskCache *cache) {
    disk_cache_flush(cache);
    uv_mutex_lock(&cache->lock);
    cache->is_closing = true;
    uv_cond_broadcast(&cache->changed);
    uv_mutex_unlock(&cache->lock);
    pthread_join(cache->writer, NULL);
    destroy(cache);
}

const char *disk_cache_directory(const DiskCache *cache) {
    return cache->directory;
}

const Store *disk_cache_begin(DiskCache *cache, uint64_t size_limit) {
    catalogue_doubt(cache->catalogue);
    uv_mutex_lock(&cache->lock);
    cache->size_limit = size_limit;
    uv_mutex_unlock(&cache->lock);
    return &cache->store;
}

void disk_cache_end(DiskCache *cache) {
    uv_mutex_lock(&cache->lock);
    work_within(cache, cache->filling.rows.count >= PROMPT_ENTRIES ? 0 : DELAY_MILLISECONDS);
    uv_mutex_unlock(&cache->lock);
}

void disk_cache_flush(DiskCache *cache) {
    uv_mutex_lock(&cache->lock);
    uint64_t round = cache->rounds_begun + (cache->due != 0);
    if (cache->due) work_within(cache, 0);
    while (cache->rounds_ended < round) uv_cond_wait(&cache->changed, &cache->lock);
    uv_mutex_unlock(&cache->lock);
}
