#include "daemon/cache/catalogue.h"

#include "daemon/cache/folders.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SMALL_PACK = 256 << 10,
    MOST_SMALL_PACKS = 32,
    BYTES_CATALOGUED = 512 << 20, // of the packs used last; this bounds the memory, and the time of the first lookup
    TOLERATED_GONE = 4096,        // rows of packs that have gone, beyond as many as are live
    TOUCH_SECONDS = 60,
};

typedef struct {
    const char *path;
    size_t row_count;
    uint64_t last_seen; // the listing that it was last in
    time_t last_touched;
} Pack;

typedef struct {
    uint32_t pack;
    uint32_t offset;
    uint32_t size;
    uint32_t older; // the number of another with the same short key, or 0
} Location;

// All of it is in its arena.
typedef struct {
    Arena arena;
    Array(Pack) packs;
    Map pack_numbers; // by the hash of a path, plus one
    Array(Location) locations;
    Map location_numbers; // by short key, plus one
} Index;

struct Catalogue {
    const char *cache;
    uint64_t seed;
    atomic_bool is_doubted;

    pthread_mutex_t lock; // of the rest
    Index index;
    uint64_t listings;
    struct timespec listed; // the folder's time then
    size_t open_pack;
    int open_file; // -1 if none is
};

Catalogue *catalogue_create(const char *cache, uint64_t seed) {
    Catalogue *catalogue = heap_alloc(sizeof *catalogue);
    *catalogue = (Catalogue){
        .cache = cache, .seed = seed, .is_doubted = true, .lock = PTHREAD_MUTEX_INITIALIZER, .open_file = -1};
    return catalogue;
}

static void close_pack(Catalogue *catalogue) {
    if (catalogue->open_file >= 0) close(catalogue->open_file);
    catalogue->open_file = -1;
}

void catalogue_destroy(Catalogue *catalogue) {
    close_pack(catalogue);
    arena_free(&catalogue->index.arena);
    free(catalogue);
}

void catalogue_doubt(Catalogue *catalogue) {
    catalogue->is_doubted = true;
}

static int open_pack(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
}

// Those of this build, the least recently used first.
static CacheFiles list_packs(const Catalogue *catalogue, Arena *arena) {
    Text prefix = text_format(arena, "%016" PRIx64 "-", catalogue->seed);
    CacheFiles files = folders_list(arena, catalogue->cache, FOLDER_PACKS);
    size_t kept = 0;
    FOR_EACH (file, files) {
        if (text_starts_with(text_of(basename(file->path)), prefix)) files.items[kept++] = *file;
    }
    files.count = kept;
    return files;
}

static size_t load_rows(Catalogue *catalogue, const char *path, Arena *scratch) {
    int file = open_pack(path);
    if (file < 0) return 0;
    Index *index = &catalogue->index;
    ArenaMark mark = arena_mark(scratch);
    PackTable table = pack_read_table(file, catalogue->seed, scratch);
    close(file);
    FOR_EACH (row, table) {
        uint64_t *number = map_slot(&index->arena, &index->location_numbers, row->short_key);
        ARRAY_PUSH(&index->arena, &index->locations,
                   (Location){(uint32_t)index->packs.count, row->offset, row->size, (uint32_t)*number});
        *number = index->locations.count;
    }
    arena_rewind(scratch, mark);
    return table.count;
}

// Returns how many rows the packs have.
static size_t load_new_packs(Catalogue *catalogue, const CacheFiles *files, Arena *scratch) {
    Index *index = &catalogue->index;
    size_t first = files->count;
    for (uint64_t size = 0; first && size < BYTES_CATALOGUED;) size += files->items[--first].size;
    size_t rows = 0;
    for (size_t i = first; i < files->count; i++) {
        Text path = text_of(files->items[i].path);
        uint64_t *number = map_slot(&index->arena, &index->pack_numbers, hash_bytes(path.bytes, path.size, 0) | 1);
        if (!*number) {
            ARRAY_PUSH(&index->arena, &index->packs,
                       (Pack){text_copy(&index->arena, path).bytes, load_rows(catalogue, path.bytes, scratch), 0, 0});
            *number = index->packs.count;
        }
        index->packs.items[*number - 1].last_seen = catalogue->listings;
        rows += index->packs.items[*number - 1].row_count;
    }
    return rows;
}

static void refresh(Catalogue *catalogue, bool has_changed) {
    Arena scratch = {0};
    struct stat folder = {0};
    stat(folders_path(&scratch, catalogue->cache, FOLDER_PACKS), &folder);
    if (has_changed || memcmp(&folder.st_mtim, &catalogue->listed, sizeof folder.st_mtim) != 0) {
        catalogue->listed = folder.st_mtim;
        catalogue->listings++;
        close_pack(catalogue);
        CacheFiles files = list_packs(catalogue, &scratch);
        size_t rows = load_new_packs(catalogue, &files, &scratch);
        if (catalogue->index.locations.count > 2 * rows + TOLERATED_GONE) {
            arena_free(&catalogue->index.arena);
            catalogue->index = (Index){0};
            load_new_packs(catalogue, &files, &scratch);
        }
    }
    arena_free(&scratch);
}

static bool read_location(Catalogue *catalogue, const Location *location, Fingerprint key, Arena *arena, Text *bytes) {
    Pack *pack = &catalogue->index.packs.items[location->pack];
    if (pack->last_seen != catalogue->listings) return false;
    if (catalogue->open_file < 0 || catalogue->open_pack != location->pack) {
        close_pack(catalogue);
        catalogue->open_file = open_pack(pack->path);
        catalogue->open_pack = location->pack;
    }
    Fingerprint found;
    PackRow row = {.offset = location->offset, .size = location->size};
    if (catalogue->open_file < 0 ||
        !pack_read_entry(catalogue->open_file, catalogue->seed, row, arena, &found, bytes)) {
        return false;
    }
    time_t now = time(NULL);
    if (now - pack->last_touched > TOUCH_SECONDS) {
        futimens(catalogue->open_file, NULL); // trimming goes by this
        pack->last_touched = now;
    }
    return fingerprint_equal(found, key);
}

bool catalogue_get(Catalogue *catalogue, Fingerprint key, Arena *arena, Text *bytes) {
    pthread_mutex_lock(&catalogue->lock);
    if (atomic_exchange(&catalogue->is_doubted, false)) refresh(catalogue, false);
    const Location *locations = catalogue->index.locations.items;
    uint64_t number = map_get(&catalogue->index.location_numbers, pack_short_key(key));
    while (number && !read_location(catalogue, &locations[number - 1], key, arena, bytes)) {
        number = locations[number - 1].older;
    }
    pthread_mutex_unlock(&catalogue->lock);
    return number != 0;
}

// What a killed server leaves under the first name is never read, and is trimmed in its turn.
static bool write_pack(const Catalogue *catalogue, const Draft *draft, Arena *arena) {
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0) return false;
    const char *folder = folders_path(arena, catalogue->cache, FOLDER_PACKS);
    const char *unfinished = text_format(arena, "%s/unfinished-%016" PRIx64, folder, unique).bytes;
    const char *path = text_format(arena, "%s/%016" PRIx64 "-%016" PRIx64, folder, catalogue->seed, unique).bytes;
    int file = open(unfinished, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (file < 0) return false;
    bool written = draft_write(draft, catalogue->seed, file);
    written = close(file) == 0 && written && rename(unfinished, path) == 0;
    if (!written) unlink(unfinished);
    return written;
}

static void copy_entries(const Catalogue *catalogue, const char *path, Draft *merged, Arena *scratch) {
    int file = open_pack(path);
    if (file < 0) return;
    ArenaMark mark = arena_mark(scratch);
    PackTable table = pack_read_table(file, catalogue->seed, scratch);
    FOR_EACH (row, table) {
        Fingerprint key;
        Text bytes;
        if (pack_read_entry(file, catalogue->seed, *row, scratch, &key, &bytes)) {
            draft_add(merged, catalogue->seed, key, bytes);
        }
    }
    arena_rewind(scratch, mark);
    close(file);
}

// Two servers that do this at once only write some entries twice.
static void merge_small_packs(const Catalogue *catalogue, Arena *arena) {
    CacheFiles files = list_packs(catalogue, arena);
    CacheFiles small = {0};
    FOR_EACH (file, files) {
        if (file->size < SMALL_PACK && small.count < MOST_SMALL_PACKS) ARRAY_PUSH(arena, &small, *file);
    }
    if (small.count < MOST_SMALL_PACKS) return;
    Draft merged = {0};
    FOR_EACH (file, small) copy_entries(catalogue, file->path, &merged, arena);
    if (write_pack(catalogue, &merged, arena)) {
        FOR_EACH (file, small) unlink(file->path);
    }
    draft_clear(&merged);
}

void catalogue_add(Catalogue *catalogue, const Draft *draft) {
    Arena arena = {0};
    folders_make(&arena, catalogue->cache, FOLDER_PACKS);
    if (write_pack(catalogue, draft, &arena)) {
        merge_small_packs(catalogue, &arena);
        pthread_mutex_lock(&catalogue->lock);
        refresh(catalogue, true);
        pthread_mutex_unlock(&catalogue->lock);
    }
    arena_free(&arena);
}
