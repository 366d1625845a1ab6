// The files under SECD_CACHE: packs, the programs that `run` and `test` built, and the linker's spare files. Nothing
// else there is counted or removed, as the directory may hold a user's own files.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

#include <stdint.h>

typedef enum { FOLDER_PACKS, FOLDER_RUN, FOLDER_SPARE, FOLDER_COUNT } Folder;

typedef struct {
    const char *path;
    Folder folder;
    uint64_t size;
    int64_t last_used; // in nanoseconds since 1970
} CacheFile;

typedef Array(CacheFile) CacheFiles;

// What these return lives in the arena. Files come in the order in which they were last used.
const char *folders_path(Arena *arena, const char *cache, Folder folder);
CacheFiles folders_list(Arena *arena, const char *cache, Folder folder);
// Makes it with its missing parents, for the user alone.
void folders_make(Arena *arena, const char *cache, Folder folder);

uint64_t folders_size(const char *cache);
// Removes the files used least recently until the rest fit. False if they do not yet, because a program was built so
// lately that its client may be about to start it.
bool folders_trim(const char *cache, uint64_t size_limit);
