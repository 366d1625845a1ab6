#include "lower/link/link.h"

#include "lower/link/image/image.h"
#include "lower/link/image/shelf.h"
#include "lower/link/lld.h"
#include "lower/link/output.h"
#include "lower/link/product.h"
#include "lower/link/relocatable.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

void link_begin(Link *link) {
    if (link->product != PRODUCT_EXECUTABLE || !image_suits(link)) return;
    link->image = link->options->spare_directory ? shelf_take(link->shelf, link->output) : image_create();
}

void link_end(Link *link) {
    if (!link->image) return;
    if (link->options->spare_directory && !link->needs_lld) {
        shelf_put(link->shelf, link->output, link->image);
    } else {
        image_destroy(link->image);
    }
}

void link_add_object(Link *link, Text object) {
    LinkUnit unit = {0};
    fingerprint_add(&unit.key.identity, object.bytes, object.size);
    unit.prepared = cache_insert(link->cache, unit.key, object);
    ARRAY_PUSH(link->arena, &link->units, unit);
}

bool link_recall_function(const Link *link, const LinkUnit *unit, const PlacedFunction *placed) {
    return link->image && image_recall_function(unit, placed);
}

bool link_recall(const Link *link, LinkUnit *unit) {
    if (link->image) return image_recall(link->image, link->arena, unit);
    unit->prepared = cache_find(link->cache, unit->key);
    return unit->prepared != NULL;
}

static void prepare_units(Link *link) {
    Arena scratch = {0};
    FOR_EACH (unit, link->units) {
        if (unit->prepared) continue;
        ArenaMark mark = arena_mark(&scratch);
        Text object = link->target->system == SYSTEM_WASI ? cache_entry_bytes(unit->code.items->packed)
                                                          : relocatable_write(link, unit, &scratch);
        unit->prepared = cache_insert(link->cache, unit->key, object);
        arena_rewind(&scratch, mark);
    }
    arena_free(&scratch);
}

// The key of an empty entry, whose presence says that linking these units gave this very file.
static CacheKey output_key(const Link *link, const struct stat *file) {
    CacheKey key = {0};
    fingerprint_add(&key.identity, link->output, strlen(link->output));
    FOR_EACH (unit, link->units) FINGERPRINT_VALUE(&key.version, unit->key);
    int64_t facts[] = {link->mode,           (int64_t)file->st_dev, (int64_t)file->st_ino, file->st_size,
                       file->st_mtim.tv_sec, file->st_mtim.tv_nsec, file->st_ctim.tv_sec,  file->st_ctim.tv_nsec};
    FINGERPRINT_VALUE(&key.version, facts);
    return key;
}

static bool is_current(const Link *link, const struct stat *file) {
    CacheEntry *entry = cache_find(link->cache, output_key(link, file));
    bool found = entry != NULL;
    cache_release(link->cache, entry);
    return found;
}

// Only the linker knows which files a library or a script leads to, so with one the output is never current.
static bool reads_other_files(const Link *link) {
    return link->options->inputs.count || link->options->linker_script;
}

static LowerResult remember_output(const Link *link, const struct stat *file) {
    if (!reads_other_files(link))
        cache_release(link->cache, cache_insert(link->cache, output_key(link, file), (Text){0}));
    return (LowerResult){.status = LOWER_OK};
}

// False, with errno set, on failure.
static bool write_new_file(const Link *link, const char *path, Text bytes, struct stat *status) {
    output_begin_writing();
    FILE *file = fopen(path, "wxe");
    bool written = file && fwrite(bytes.bytes, bytes.size, 1, file) && fflush(file) == 0 &&
                   output_stamp(link, fileno(file), status);
    if (file) written &= fclose(file) == 0;
    output_end_writing();
    return written;
}

static LowerResult replace_output(const Link *link, const char *temporary, Text bytes) {
    struct stat written;
    if (!write_new_file(link, temporary, bytes, &written) || rename(temporary, link->output) != 0) {
        LowerResult failure = output_cannot_write(link, strerror(errno));
        unlink(temporary);
        return failure;
    }
    // Another build may have replaced it already.
    struct stat file;
    bool is_ours = stat(link->output, &file) == 0 && output_is_same(&written, &file);
    return is_ours ? remember_output(link, &file) : (LowerResult){.status = LOWER_OK};
}

static LowerResult link_with_lld(Link *link) {
    struct stat file;
    if (stat(link->output, &file) == 0) {
        if (!S_ISREG(file.st_mode)) return output_cannot_write(link, "it exists and is not a regular file");
        if (!reads_other_files(link) && is_current(link, &file) && output_renew(link, &file))
            return remember_output(link, &file);
    }
    output_remove_abandoned(link);
    const char *temporary = output_temporary_path(link);
    if (!temporary) return output_cannot_write(link, strerror(errno));

    prepare_units(link);
    Text bytes = {0};
    LowerResult result = lld_link(link, &bytes);
    if (result.status == LOWER_OK && product_is_relocatable(link->product)) result = product_finish(link, &bytes);
    return result.status == LOWER_OK ? replace_output(link, temporary, bytes) : result;
}

LowerResult link_executable(Link *link) {
    if (!link->image) return link_with_lld(link);
    const atomic_bool *cancelled = link->options->cancelled;
    if (cancelled && atomic_load(cancelled)) return (LowerResult){.status = LOWER_CANCELLED};
    link->needs_lld = !image_update(link->image, link);
    return link->needs_lld ? (LowerResult){.status = LOWER_UNSUPPORTED} : image_publish(link->image, link);
}
