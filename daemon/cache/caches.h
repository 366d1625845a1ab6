// The disk caches that a server has open: callers may each name another SECD_CACHE. Only the loop's thread calls these.
#pragma once

#include "daemon/cache/disk_cache.h"

#include <sys/queue.h>

// Start one with caches_init.
typedef struct {
    TAILQ_HEAD(, OpenCache) by_use; // the least recently used is first
    size_t count;
    const char *build;
} Caches;

void caches_init(Caches *caches, const char *build);
// NULL if the directory is empty, or no thread can be started for it. Each store is given back.
const Store *caches_borrow(Caches *caches, const char *directory, uint64_t size_limit);
// Accepts NULL.
void caches_give_back(Caches *caches, const Store *store);
void caches_flush(Caches *caches);
