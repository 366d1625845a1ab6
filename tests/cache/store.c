// The disk cache by itself, as a store of bytes.
#include "daemon/cache/disk_cache.h"
#include "daemon/cache/folders.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ROOMY = 1 << 30, ENTRY_SIZE = 1000 };

typedef struct {
    Arena arena;
    char directory[32];
    DiskCache *cache;
    const Store *store;
} Fixture;

static void reopen(Fixture *fixture, const char *build, uint64_t size_limit) {
    if (fixture->cache) disk_cache_close(fixture->cache);
    fixture->cache = disk_cache_open(fixture->directory, build);
    cr_assert_not_null(fixture->cache);
    fixture->store = disk_cache_begin(fixture->cache, size_limit);
}

static void begin(Fixture *fixture, uint64_t size_limit) {
    *fixture = (Fixture){.directory = "/tmp/secd-cache-XXXXXX"};
    cr_assert_not_null(mkdtemp(fixture->directory));
    reopen(fixture, "this build", size_limit);
}

static void end(Fixture *fixture) {
    disk_cache_close(fixture->cache);
    folders_trim(fixture->directory, 0);
    rmdir(folders_path(&fixture->arena, fixture->directory, FOLDER_PACKS));
    cr_expect_eq(rmdir(fixture->directory), 0);
    arena_free(&fixture->arena);
}

// Neighbours share the half of the key that packs are searched by.
static Fingerprint key_of(size_t number) {
    return (Fingerprint){number / 2 * 2, number};
}

static Text entry_of(Fixture *fixture, size_t number) {
    return text_format(&fixture->arena, "%0*zu", ENTRY_SIZE, number);
}

static void put(Fixture *fixture, size_t number) {
    fixture->store->put(fixture->store->context, key_of(number), entry_of(fixture, number));
}

static bool has(Fixture *fixture, size_t number) {
    Text bytes;
    bool found = fixture->store->get(fixture->store->context, key_of(number), &fixture->arena, &bytes);
    cr_assert(!found || text_equal(bytes, entry_of(fixture, number)));
    return found;
}

static CacheFiles packs(Fixture *fixture) {
    return folders_list(&fixture->arena, fixture->directory, FOLDER_PACKS);
}

Test(store, an_entry_is_found_at_once_and_after_reopening_and_only_by_its_whole_key) {
    Fixture fixture;
    begin(&fixture, ROOMY);
    put(&fixture, 2);
    cr_expect(has(&fixture, 2) && !has(&fixture, 3));
    reopen(&fixture, "this build", ROOMY);
    cr_expect(has(&fixture, 2) && !has(&fixture, 3));
    put(&fixture, 3);
    disk_cache_flush(fixture.cache);
    cr_expect(has(&fixture, 2) && has(&fixture, 3));
    end(&fixture);
}

Test(store, many_small_packs_are_merged_and_lose_nothing) {
    Fixture fixture;
    begin(&fixture, ROOMY);
    for (size_t i = 0; i < 100; i++) {
        put(&fixture, i);
        disk_cache_flush(fixture.cache);
    }
    cr_expect_lt(packs(&fixture).count, 32);
    for (size_t i = 0; i < 100; i++) cr_expect(has(&fixture, i), "%zu", i);
    end(&fixture);
}

Test(store, another_builds_pack_is_not_read_even_under_our_name) {
    Fixture fixture;
    begin(&fixture, ROOMY);
    put(&fixture, 2);
    reopen(&fixture, "another build", ROOMY);
    const char *foreign = packs(&fixture).items->path;
    cr_expect_not(has(&fixture, 2));
    put(&fixture, 4);
    reopen(&fixture, "another build", ROOMY);
    CacheFiles both = packs(&fixture);
    cr_assert_eq(both.count, 2);
    cr_assert_eq(rename(foreign, both.items[strcmp(both.items->path, foreign) == 0].path), 0);
    cr_expect_not(has(&fixture, 2) || has(&fixture, 4));
    end(&fixture);
}

Test(store, it_stays_within_its_bound) {
    enum { LIMIT = 10 * ENTRY_SIZE };
    Fixture fixture;
    begin(&fixture, LIMIT);
    for (size_t i = 0; i < 30; i++) {
        put(&fixture, i);
        disk_cache_flush(fixture.cache);
        cr_assert_leq(folders_size(fixture.directory), LIMIT);
    }
    size_t kept = 0;
    for (size_t i = 0; i < 30; i++) kept += has(&fixture, i);
    cr_expect_eq(kept, 9);
    end(&fixture);
}

// A bound on the size of files stands in for a full disk.
Test(store, a_pack_that_does_not_fit_leaves_nothing) {
    Fixture fixture;
    begin(&fixture, ROOMY);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ENTRY_SIZE / 2, before.rlim_max});
    put(&fixture, 2);
    disk_cache_flush(fixture.cache);
    setrlimit(RLIMIT_FSIZE, &before);
    cr_expect_eq(packs(&fixture).count, 0);
    cr_expect_not(has(&fixture, 2));
    put(&fixture, 2);
    reopen(&fixture, "this build", ROOMY);
    cr_expect(has(&fixture, 2));
    end(&fixture);
}
