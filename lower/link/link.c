#include "lower/link/link.h"

#include "lower/link/lld.h"
#include "lower/link/relocatable.h"

#include <errno.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

bool link_recall(const Link *link, LinkUnit *unit) {
    unit->prepared = cache_find(link->cache, unit->key);
    return unit->prepared != NULL;
}

static void prepare_units(Link *link) {
    Arena scratch = {0};
    FOR_EACH (unit, link->units) {
        if (unit->prepared) continue;
        ArenaMark mark = arena_mark(&scratch);
        unit->prepared = cache_insert(link->cache, unit->key, relocatable_write(link, unit, &scratch));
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

static LowerResult cannot_write(const Link *link, const char *cause) {
    return (LowerResult){.status = LOWER_TOOL_FAILED,
                         .text = text_format(link->arena, "cannot write %s: %s", link->output, cause)};
}

static LowerResult replace_output(const Link *link, const char *temporary) {
    if (chmod(temporary, link->mode) != 0 || rename(temporary, link->output) != 0) {
        return cannot_write(link, strerror(errno));
    }
    struct stat file;
    if (stat(link->output, &file) == 0) {
        cache_release(link->cache, cache_insert(link->cache, output_key(link, &file), (Text){0}));
    }
    return (LowerResult){.status = LOWER_OK};
}

LowerResult link_executable(Link *link) {
    struct stat file;
    if (stat(link->output, &file) == 0) {
        if (!S_ISREG(file.st_mode)) return cannot_write(link, "it exists and is not a regular file");
        if (is_current(link, &file)) return (LowerResult){.status = LOWER_OK};
    }
    const char *last_slash = strrchr(link->output, '/');
    Text directory =
        text_copy(link->arena, (Text){link->output, last_slash ? (size_t)(last_slash - link->output) + 1 : 0});
    uint64_t unique = 0;
    if (access(directory.bytes, W_OK | X_OK) != 0 || getrandom(&unique, sizeof unique, 0) < 0) {
        return cannot_write(link, strerror(errno));
    }
    const char *temporary =
        text_format(link->arena, "%s.secd-%016llx", directory.bytes, (unsigned long long)unique).bytes;

    prepare_units(link);
    LowerResult result = lld_link(link, temporary);
    if (result.status == LOWER_OK) result = replace_output(link, temporary);
    if (result.status != LOWER_OK) unlink(temporary);
    return result;
}
