// The program's files on disk.
#include "history.h"

#include "core/base/invariant.h"
#include "daemon/workspace/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static void load_directory(Arena *arena, const char *root, const char *prefix, SourceFiles *files) {
    SourceEntries entries = {0};
    bool has_links;
    INVARIANT(
        !disk_list_directory(AT_FDCWD, text_format(arena, "%s/%s", root, prefix).bytes, arena, &entries, &has_links));
    FOR_EACH (entry, entries) {
        SourceFile file = {
            .path = text_format(arena, "%s%s%s", prefix, entry->name.bytes, entry->is_directory ? "/" : "").bytes};
        if (entry->is_directory) {
            load_directory(arena, root, file.path, files);
        } else if (!disk_read_file(AT_FDCWD, text_format(arena, "%s/%s", root, file.path).bytes, arena, &file.text)) {
            ARRAY_PUSH(arena, files, file);
        }
    }
}

SourceFiles tree_load(Arena *arena, const char *path) {
    SourceFiles files = {0};
    SourceFile only = {.path = "main.sec"};
    if (disk_read_file(AT_FDCWD, path, arena, &only.text) == EISDIR) {
        load_directory(arena, path, "", &files);
    } else {
        ARRAY_PUSH(arena, &files, only);
    }
    return files;
}

static char *place_of(History *history, const char *path) {
    return (char *)text_format(&history->arena, PROGRAM "/%s", path).bytes;
}

static void save(History *history, SourceFile file) {
    char *path = place_of(history, file.path);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    struct stat before;
    bool keeps_times = stat(path, &before) == 0 && history_one_in(history, 3);
    const char *written = history_one_in(history, 2) ? path : text_format(&history->arena, "%s~", path).bytes;
    FILE *stream = fopen(written, "wbe");
    INVARIANT(stream && fwrite(file.text.bytes, 1, file.text.size, stream) == file.text.size && fclose(stream) == 0);
    if (keeps_times) utimensat(AT_FDCWD, written, (struct timespec[]){before.st_atim, before.st_mtim}, 0);
    INVARIANT(rename(written, path) == 0);
}

// With each directory that this leaves empty.
static void delete(History *history, const char *file) {
    char *path = place_of(history, file);
    for (char *slash; (slash = strrchr(path, '/')) && remove(path) == 0;) *slash = '\0';
}

static const SourceFile *file_at(SourceFiles files, const char *path) {
    FOR_EACH (file, files) {
        if (strcmp(file->path, path) == 0) return file;
    }
    return NULL;
}

void tree_store(History *history, SourceFiles wanted) {
    FOR_EACH (file, history->files) {
        if (!file_at(wanted, file->path)) delete(history, file->path);
    }
    SourceFiles stored = {0};
    FOR_EACH (file, wanted) {
        if (file_at(stored, file->path)) continue;
        const SourceFile *old = file_at(history->files, file->path);
        if (!old || !text_equal(old->text, file->text)) save(history, *file);
        ARRAY_PUSH(&history->arena, &stored, *file);
    }
    history->files = stored;
}

void tree_rename(History *history, const char *from, const char *to) {
    if (renameat2(AT_FDCWD, place_of(history, from), AT_FDCWD, place_of(history, to), RENAME_NOREPLACE) != 0) return;
    FOR_EACH (file, history->files) {
        if (!text_starts_with(text_of(file->path), text_of(from))) continue;
        const char *rest = file->path + strlen(from);
        if (!*rest || *rest == '/') file->path = text_format(&history->arena, "%s%s", to, rest).bytes;
    }
}

SourceFiles tree_snapshot(History *history) {
    SourceFiles copy = {0};
    FOR_EACH (file, history->files) ARRAY_PUSH(&history->arena, &copy, *file);
    return copy;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void tree_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
