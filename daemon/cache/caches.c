#include "daemon/cache/caches.h"

#include <stdlib.h>

enum { MOST_OPEN = 4 }; // but for those in use

typedef struct OpenCache {
    TAILQ_ENTRY(OpenCache) by_use;
    DiskCache *cache;
    size_t borrowers;
} OpenCache;

void caches_init(Caches *caches, const char *build) {
    *caches = (Caches){.build = build};
    TAILQ_INIT(&caches->by_use);
}

static void close_unused(Caches *caches) {
    OpenCache *next;
    for (OpenCache *open = TAILQ_FIRST(&caches->by_use); open && caches->count > MOST_OPEN; open = next) {
        next = TAILQ_NEXT(open, by_use);
        if (open->borrowers) continue;
        TAILQ_REMOVE(&caches->by_use, open, by_use);
        caches->count--;
        disk_cache_close(open->cache);
        free(open);
    }
}

const Store *caches_borrow(Caches *caches, const char *directory, uint64_t size_limit) {
    if (!*directory) return NULL;
    OpenCache *open = TAILQ_FIRST(&caches->by_use);
    while (open && strcmp(disk_cache_directory(open->cache), directory) != 0) open = TAILQ_NEXT(open, by_use);
    if (open) {
        TAILQ_REMOVE(&caches->by_use, open, by_use);
    } else {
        DiskCache *cache = disk_cache_open(directory, caches->build);
        if (!cache) return NULL;
        open = heap_zeroed(1, sizeof *open);
        open->cache = cache;
        caches->count++;
    }
    TAILQ_INSERT_TAIL(&caches->by_use, open, by_use);
    open->borrowers++;
    return disk_cache_begin(open->cache, size_limit);
}

void caches_give_back(Caches *caches, const Store *store) {
    if (!store) return;
    OpenCache *open = TAILQ_FIRST(&caches->by_use);
    while (open->cache != store->context) open = TAILQ_NEXT(open, by_use);
    open->borrowers--;
    disk_cache_end(open->cache);
    close_unused(caches);
}

void caches_flush(Caches *caches) {
    OpenCache *open;
    TAILQ_FOREACH (open, &caches->by_use, by_use) disk_cache_flush(open->cache);
}
