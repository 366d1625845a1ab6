#include "daemon/cache/folders.h"

#include "core/base/order.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { UNIQUE_DIGITS = 16, STARTING_SECONDS = 2, NANOSECONDS = 1000000000 };

const char *folders_path(Arena *arena, const char *cache, Folder folder) {
    static const char *const NAMES[FOLDER_COUNT] = {"packs", "run", "spare"};
    return text_format(arena, "%s/%s", cache, NAMES[folder]).bytes;
}

// Every name that we give ends in a dash and 16 hexadecimal digits.
static bool is_ours(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash && strlen(dash + 1) == UNIQUE_DIGITS && strspn(dash + 1, "0123456789abcdef") == UNIQUE_DIGITS;
}

static int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static void add_folder(Arena *arena, const char *cache, Folder folder, CacheFiles *files) {
    const char *path = folders_path(arena, cache, folder);
    DIR *directory = opendir(path);
    if (!directory) return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        struct stat status;
        if (!is_ours(entry->d_name) || fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode)) {
            continue;
        }
        ARRAY_PUSH(arena, files,
                   (CacheFile){text_format(arena, "%s/%s", path, entry->d_name).bytes, folder, (uint64_t)status.st_size,
                               nanoseconds_of(status.st_mtim)});
    }
    closedir(directory);
}

static int least_recent_first(const void *left_item, const void *right_item) {
    const CacheFile *left = left_item;
    const CacheFile *right = right_item;
    return ORDER_OF(left->last_used, right->last_used);
}

static CacheFiles list_between(Arena *arena, const char *cache, Folder first, Folder last) {
    CacheFiles files = {0};
    for (Folder folder = first; folder <= last; folder++) add_folder(arena, cache, folder, &files);
    if (files.count) qsort(files.items, files.count, sizeof(CacheFile), least_recent_first);
    return files;
}

CacheFiles folders_list(Arena *arena, const char *cache, Folder folder) {
    return list_between(arena, cache, folder, folder);
}

void folders_make(Arena *arena, const char *cache, Folder folder) {
    const char *path = folders_path(arena, cache, folder);
    if (access(path, F_OK) == 0) return;
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        mkdir(text_copy(arena, (Text){path, (size_t)(end - path)}).bytes, S_IRWXU);
    }
}

static uint64_t total_size(const CacheFiles *files) {
    uint64_t size = 0;
    FOR_EACH (file, *files) size += file->size;
    return size;
}

uint64_t folders_size(const char *cache) {
    Arena arena = {0};
    CacheFiles files = list_between(&arena, cache, 0, FOLDER_COUNT - 1);
    uint64_t size = total_size(&files);
    arena_free(&arena);
    return size;
}

bool folders_trim(const char *cache, uint64_t size_limit) {
    Arena arena = {0};
    struct timespec now;
    CacheFiles files = list_between(&arena, cache, 0, FOLDER_COUNT - 1);
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t size = total_size(&files);
    bool has_spared = false;
    for (size_t i = 0; i < files.count && size > size_limit; i++) {
        const CacheFile *file = &files.items[i];
        bool may_start = file->folder == FOLDER_RUN &&
                         llabs(nanoseconds_of(now) - file->last_used) < (int64_t)STARTING_SECONDS * NANOSECONDS;
        has_spared |= may_start;
        if (may_start) continue;
        unlink(file->path);
        size -= file->size;
    }
    arena_free(&arena);
    return size <= size_limit || !has_spared;
}
