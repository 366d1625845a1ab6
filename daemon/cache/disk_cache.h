// The Store behind one SECD_CACHE directory. What is put waits in memory for a thread of its own, which writes it as a
// pack and then trims the directory, so no request waits for the disk.
#pragma once

#include "core/base/store.h"

typedef struct DiskCache DiskCache;

// It touches nothing until it is used. NULL if its thread cannot start. Only `build` reads what `build` wrote.
DiskCache *disk_cache_open(const char *directory, const char *build);
// Writes what is waiting first.
void disk_cache_close(DiskCache *cache);
const char *disk_cache_directory(const DiskCache *cache);

// A request begins by giving its caller's bound. The store lives as long as the cache.
const Store *disk_cache_begin(DiskCache *cache, uint64_t size_limit);
// After one that may have left files in the directory.
void disk_cache_end(DiskCache *cache);
// Returns once all that was put before is written, or could not be.
void disk_cache_flush(DiskCache *cache);
