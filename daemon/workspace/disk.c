#include "daemon/workspace/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int disk_refusal(const struct stat *status) {
    if (!S_ISREG(status->st_mode)) return S_ISDIR(status->st_mode) ? EISDIR : ENOTSUP;
    return status->st_size > DISK_LARGEST_FILE ? EFBIG : 0;
}

// Reads to the end, as the file may be growing.
static int read_all(int file, size_t expected, Arena *arena, Text *contents) {
    Array(char) bytes = {0};
    ARRAY_RESERVE(arena, &bytes, expected + 1);
    for (;;) {
        ssize_t size = TEMP_FAILURE_RETRY(read(file, bytes.items + bytes.count, bytes.capacity - bytes.count));
        if (size < 0) return errno;
        if (size == 0) break;
        bytes.count += (size_t)size;
        if (bytes.count > DISK_LARGEST_FILE) return EFBIG;
        ARRAY_RESERVE(arena, &bytes, 1);
    }
    bytes.items[bytes.count] = '\0';
    *contents = (Text){bytes.items, bytes.count};
    return 0;
}

int disk_read_file(int base, const char *path, Arena *arena, Text *contents) {
    int file = openat(base, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) return errno;
    struct stat status;
    int error = fstat(file, &status) == 0 ? disk_refusal(&status) : errno;
    if (!error) error = read_all(file, (size_t)status.st_size, arena, contents);
    close(file);
    return error;
}

static int compare_entries(const void *left, const void *right) {
    return text_compare(((const SourceEntry *)left)->name, ((const SourceEntry *)right)->name);
}

int disk_list_directory(int base, const char *path, Arena *arena, SourceEntries *entries, bool *has_links) {
    *has_links = false;
    int file = openat(base, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file < 0) return errno;
    DIR *directory = fdopendir(file);
    if (!directory) {
        close(file);
        return ENOMEM;
    }
    for (const struct dirent *entry; errno = 0, entry = readdir(directory);) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        bool is_directory = entry->d_type == DT_DIR;
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) {
            struct stat target;
            is_directory = fstatat(file, entry->d_name, &target, 0) == 0 && S_ISDIR(target.st_mode);
            *has_links = true;
        }
        ARRAY_PUSH(arena, entries, (SourceEntry){text_copy(arena, text_of(entry->d_name)), is_directory});
    }
    int error = errno;
    closedir(directory);
    if (entries->count) qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
    return error;
}
