#include "daemon/workspace/sources.h"

#include "core/base/hash.h"
#include "core/base/intern.h"
#include "daemon/workspace/disk.h"
#include "daemon/workspace/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

#define SECOND INT64_C(1000000000)

// What the file system tells without reading. All but `error` is zero if that is set.
typedef struct {
    int error;
    mode_t mode;
    dev_t device;
    ino_t inode;
    off_t size;
    int64_t modified;
    int64_t changed;
} Stamp;

typedef enum {
    WATCH_NONE,   // invalidated, and not read since
    WATCH_EVENTS, // the watcher will report a change
    WATCH_STAMP,  // the same stamp proves the same answer
    WATCH_ALWAYS, // it does not; the database reads again, and finds out from the content
} Watch;

typedef struct {
    SourcePath path;
    Stamp stamp;
    uint64_t content; // a hash of the last answer; 0 before the first
    Watch watch;
    bool is_listing;
    bool is_absent; // from this sandbox, though the database still has it
    bool is_swept;  // it is in Sources.swept
} Reading;

typedef struct {
    int descriptor;
    int error;
} Root;

struct Sources {
    Arena arena;
    Interner paths;
    Map reading_numbers[2][2]; // by whether it is in the library, and is a listing: from a path's id, counting from 1
    Array(Reading) readings;
    Array(size_t) swept; // the readings that the watcher may not cover
    Watcher *watcher;    // may be NULL
    Db *db;
    Root roots[2]; // by whether it is the library
    uint64_t files_read;
    uint64_t revision;
    bool keeps_absent_files;
};

Sources *sources_create(bool will_be_reused) {
    Sources *sources = heap_zeroed(1, sizeof *sources);
    sources->revision = uv_hrtime();
    if (will_be_reused) sources->watcher = watcher_create();
    return sources;
}

void sources_destroy(Sources *sources) {
    if (sources->watcher) watcher_destroy(sources->watcher);
    interner_free(&sources->paths);
    arena_free(&sources->arena);
    free(sources);
}

void sources_keep_absent_files(Sources *sources) {
    sources->keeps_absent_files = true;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

static const char *spelling(SourcePath path) {
    return path.path.size ? path.path.bytes : ".";
}

static Stamp take_stamp(const Sources *sources, SourcePath path, struct stat *status) {
    Root root = sources->roots[path.in_library];
    if (root.error) return (Stamp){.error = root.error};
    if (strlen(path.path.bytes) != path.path.size) return (Stamp){.error = ENOENT};
    if (fstatat(root.descriptor, spelling(path), status, 0) != 0) return (Stamp){.error = errno};
    return (Stamp){.mode = status->st_mode,
                   .device = status->st_dev,
                   .inode = status->st_ino,
                   .size = status->st_size,
                   .modified = nanoseconds(status->st_mtim),
                   .changed = nanoseconds(status->st_ctim)};
}

static bool stamps_equal(const Stamp *left, const Stamp *right) {
    return left->error == right->error && left->mode == right->mode && left->device == right->device &&
           left->inode == right->inode && left->size == right->size && left->modified == right->modified &&
           left->changed == right->changed;
}

// File times advance in ticks, so a second write in the tick of the first leaves no trace. A stamp proves something
// only once its tick is over. Ticks last a few milliseconds, or up to two seconds where times have no fraction.
static bool is_settled(const Stamp *stamp, struct timespec now) {
    int64_t tick = stamp->changed % SECOND ? SECOND / 20 : 3 * SECOND;
    return stamp->error || stamp->changed < nanoseconds(now) - tick;
}

static void sweep_from_now_on(Sources *sources, Reading *reading, Watch watch) {
    reading->watch = watch;
    if (!reading->is_swept) ARRAY_PUSH(&sources->arena, &sources->swept, (size_t)(reading - sources->readings.items));
    reading->is_swept = true;
}

static uint64_t path_id(Sources *sources, SourcePath path) {
    return intern_bytes(&sources->paths, path.path.size ? path.path.bytes : "", path.path.size);
}

// The watch is set and the stamp taken before the read, so a write during the read shows at the next request.
static Reading *start_reading(Sources *sources, SourcePath path, bool is_listing, struct stat *status) {
    uint64_t id = path_id(sources, path);
    uint64_t *number = map_slot(&sources->arena, &sources->reading_numbers[path.in_library][is_listing], id);
    if (!*number) {
        SourcePath kept = {interned_bytes(&sources->paths, id), path.in_library};
        ARRAY_PUSH(&sources->arena, &sources->readings, (Reading){.path = kept, .is_listing = is_listing});
        *number = sources->readings.count;
    }
    Reading *reading = &sources->readings.items[*number - 1];
    Root root = sources->roots[path.in_library];
    bool is_covered =
        sources->watcher && !root.error && watcher_cover(sources->watcher, root.descriptor, reading->path);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    reading->stamp = take_stamp(sources, reading->path, status);
    reading->watch = WATCH_EVENTS;
    if (!is_covered) sweep_from_now_on(sources, reading, is_settled(&reading->stamp, now) ? WATCH_STAMP : WATCH_ALWAYS);
    return reading;
}

static int finish_reading(Sources *sources, Reading *reading, int error, uint64_t content) {
    content = (error ? (uint64_t)error << 1 : content) | 1;
    sources->revision += reading->content && reading->content != content;
    reading->content = content;
    return error;
}

// A failure that the stamp does not show, such as having no descriptor left, may pass without changing it.
static int read_file(void *context, SourcePath path, Arena *arena, Text *contents) {
    Sources *sources = context;
    struct stat status = {0};
    Reading *reading = start_reading(sources, path, false, &status);
    int error = reading->stamp.error ? reading->stamp.error : disk_refusal(&status);
    if (error) return finish_reading(sources, reading, error, 0);
    error = disk_read_file(sources->roots[path.in_library].descriptor, spelling(reading->path), arena, contents);
    if (error) sweep_from_now_on(sources, reading, WATCH_ALWAYS);
    sources->files_read++;
    return finish_reading(sources, reading, error, error ? 0 : hash_bytes(contents->bytes, contents->size, 0));
}

static uint64_t hash_listing(const SourceEntries *entries) {
    uint64_t hash = 0;
    FOR_EACH (entry, *entries) {
        if (entry->name.bytes[0] == '.' || !(entry->is_directory || text_ends_with(entry->name, TEXT(".sec"))))
            continue;
        hash = hash_bytes(entry->name.bytes, entry->name.size, hash + entry->is_directory);
    }
    return hash;
}

// Nor does a directory's stamp show that one of its links now leads to something else.
static int list_directory(void *context, SourcePath path, Arena *arena, SourceEntries *entries) {
    Sources *sources = context;
    struct stat status;
    Reading *reading = start_reading(sources, path, true, &status);
    if (reading->stamp.error) return finish_reading(sources, reading, reading->stamp.error, 0);
    bool has_links;
    int root = sources->roots[path.in_library].descriptor;
    int error = disk_list_directory(root, spelling(reading->path), arena, entries, &has_links);
    if (error || has_links) sweep_from_now_on(sources, reading, WATCH_ALWAYS);
    return finish_reading(sources, reading, error, hash_listing(entries));
}

SourceHost sources_host(Sources *sources) {
    return (SourceHost){sources, read_file, list_directory};
}

static Root open_root(const char *path) {
    int descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return (Root){descriptor, descriptor < 0 ? errno : 0};
}

static bool may_have_changed(const Sources *sources, const Reading *reading) {
    if (reading->watch != WATCH_STAMP) return reading->watch == WATCH_ALWAYS;
    struct stat status;
    Stamp stamp = take_stamp(sources, reading->path, &status);
    return !stamps_equal(&stamp, &reading->stamp);
}

static void invalidate(Sources *sources, Reading *reading) {
    reading->watch = WATCH_NONE;
    compiler_invalidate(sources->db, reading->path);
}

static void on_changed(void *context, SourcePath path) {
    Sources *sources = context;
    uint64_t id = path_id(sources, path);
    for (size_t is_listing = 0; is_listing < 2; is_listing++) {
        uint64_t number = map_get(&sources->reading_numbers[path.in_library][is_listing], id);
        if (number) invalidate(sources, &sources->readings.items[number - 1]);
    }
}

// After lost events everything is read again, which also watches it again. What has the same content costs no more.
static void drain_events(Sources *sources) {
    WatcherReport report = {sources, on_changed, {sources->roots[false].descriptor, sources->roots[true].descriptor}};
    if (!sources->watcher || watcher_drain(sources->watcher, &report)) return;
    FOR_EACH (reading, sources->readings) invalidate(sources, reading);
}

// A request reaches a source file only through a listing, or as an input that was found to exist. So it never sees
// one that is gone, and the next sandbox that has the file need not parse and check it again.
static bool is_absent_source(const Sources *sources, const Reading *reading) {
    Root root = sources->roots[false];
    struct stat status;
    return !reading->is_listing && !reading->path.in_library && !root.error &&
           text_ends_with(reading->path.path, TEXT(".sec")) &&
           fstatat(root.descriptor, spelling(reading->path), &status, AT_SYMLINK_NOFOLLOW) != 0 && errno == ENOENT;
}

static void sweep(Sources *sources) {
    size_t kept = 0;
    FOR_EACH (index, sources->swept) {
        Reading *reading = &sources->readings.items[*index];
        bool is_doubtful = may_have_changed(sources, reading);
        reading->is_absent = is_doubtful && sources->keeps_absent_files && is_absent_source(sources, reading);
        if (is_doubtful && !reading->is_absent) invalidate(sources, reading);
        reading->is_swept = reading->watch == WATCH_STAMP || reading->is_absent;
        if (reading->is_swept) sources->swept.items[kept++] = *index;
    }
    sources->swept.count = kept;
}

void sources_begin(Sources *sources, Db *db, const char *workspace_root, const char *library_root) {
    sources->roots[false] = open_root(workspace_root);
    sources->roots[true] = open_root(library_root);
    sources->files_read = 0;
    sources->db = db;
    drain_events(sources);
    sweep(sources);
}

uint64_t sources_end(Sources *sources) {
    for (size_t i = 0; i < COUNT_OF(sources->roots); i++) {
        if (!sources->roots[i].error) close(sources->roots[i].descriptor);
    }
    return sources->files_read;
}

uint64_t sources_revision(const Sources *sources) {
    return sources->revision;
}

void sources_look(Sources *sources, Db *db, const char *workspace_root, const char *library_root) {
    sources_begin(sources, db, workspace_root, library_root);
    FOR_EACH (reading, sources->readings) {
        if (reading->watch != WATCH_NONE) continue;
        Arena arena = {0};
        if (reading->is_listing) {
            list_directory(sources, reading->path, &arena, &(SourceEntries){0});
        } else {
            read_file(sources, reading->path, &arena, &(Text){0});
        }
        arena_free(&arena);
    }
    sources_end(sources);
}

bool sources_include(const Sources *sources, const struct stat *file) {
    FOR_EACH (reading, sources->readings) {
        const Stamp *stamp = &reading->stamp;
        if (reading->is_absent) continue;
        if (reading->watch != WATCH_NONE && stamp->device == file->st_dev && stamp->inode == file->st_ino) return true;
    }
    return false;
}
