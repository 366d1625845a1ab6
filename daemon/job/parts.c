// Part = Header Entry*
// Entry = EntryHeader bytes
#include "daemon/job/parts.h"

#include "core/base/map.h"
#include "daemon/job/path.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <stdio.h>

#define MAGIC "secpart"

HASHED_BEGIN
typedef struct {
    char magic[sizeof MAGIC];
    char build[48];    // of the compiler that wrote it
    uint64_t checksum; // of the entries
} Header;

typedef struct {
    Fingerprint key;
    uint64_t size;
} EntryHeader;
HASHED_END

typedef struct {
    Fingerprint key;
    Text bytes;
} Entry;

typedef struct {
    Store store;
    Array(Entry) entries; // that were read
    Map entry_numbers;    // from half of a key, plus one
    TextBuffer written;
} Parts;

static bool get_entry(void *context, Fingerprint key, Arena *arena, Text *bytes) {
    const Parts *parts = context;
    uint64_t number = map_get(&parts->entry_numbers, key.low | 1);
    if (!number || !fingerprint_equal(parts->entries.items[number - 1].key, key)) return false;
    Text found = parts->entries.items[number - 1].bytes;
    *bytes = (Text){arena_copy(arena, found.bytes, found.size), found.size};
    return true;
}

static void put_entry(void *context, Fingerprint key, Text bytes) {
    Parts *parts = context;
    text_append(&parts->written, (Text){(const char *)&(EntryHeader){key, bytes.size}, sizeof(EntryHeader)});
    text_append(&parts->written, bytes);
}

static Header header_for(const Job *job, Text entries) {
    Header header = {.magic = MAGIC, .checksum = hash_bytes(entries.bytes, entries.size, 0)};
    snprintf(header.build, sizeof header.build, "%s", job->build);
    return header;
}

static bool add_entries(Arena *arena, Parts *parts, Text rest) {
    for (EntryHeader header; rest.size >= sizeof header;) {
        memcpy(&header, rest.bytes, sizeof header);
        if (header.size > rest.size - sizeof header) return false;
        Text bytes = {rest.bytes + sizeof header, header.size};
        ARRAY_PUSH(arena, &parts->entries, (Entry){header.key, bytes});
        *map_slot(arena, &parts->entry_numbers, header.key.low | 1) = parts->entries.count;
        rest = (Text){bytes.bytes + bytes.size, rest.size - sizeof header - bytes.size};
    }
    return !rest.size;
}

static bool read_part(Job *job, Parts *parts, const char *given) {
    Text file;
    Header found;
    int error = disk_read_file(AT_FDCWD, path_join(&job->arena, job->request.directory, given), &job->arena, &file);
    if (error || file.size < sizeof found || memcmp(file.bytes, MAGIC, sizeof MAGIC) != 0) {
        JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s", given,
                   error ? strerror(error) : "it is not a file that `--part` wrote");
        return false;
    }
    memcpy(&found, file.bytes, sizeof found);
    Text entries = {file.bytes + sizeof found, file.size - sizeof found};
    Header expected = header_for(job, entries);
    if (memcmp(found.build, expected.build, sizeof found.build) != 0) {
        JOB_REPORT(job, DIAG_LINK_FAILED, "`%s` was made by another build of the compiler, %.*s; this one is %s", given,
                   (int)sizeof found.build, found.build, job->build);
        JOB_HELP(job, "give every machine of the farm the same compiler");
        return false;
    }
    if (found.checksum == expected.checksum && add_entries(&job->arena, parts, entries)) return true;
    JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: it is damaged", given);
    return false;
}

bool parts_prepare(Job *job, LowerOptions *options) {
    const CommandLine *line = &job->line;
    if (!line->part_count) return true;
    if (!options->optimize) {
        JOB_REPORT(job, DIAG_USAGE, "`--split` divides an optimised build, and this one is not");
        JOB_HELP(job, "add `--profile release-safe`");
        return false;
    }
    Parts *parts = ARENA_NEW(&job->arena, Parts, 1);
    *parts = (Parts){.store = {parts, get_entry, put_entry}, .written.arena = &job->arena};
    options->part_count = line->part_count;
    options->part = line->part;
    options->parts = &parts->store;
    FOR_EACH (given, line->part_files) {
        if (!read_part(job, parts, *given)) return false;
    }
    return true;
}

void parts_write(Job *job, const LowerOptions *options, const char *output) {
    const Parts *parts = options->parts->context;
    Text entries = text_finish(&parts->written);
    Header header = header_for(job, entries);
    TextBuffer file = {.arena = &job->arena};
    text_append(&file, (Text){(const char *)&header, sizeof header});
    text_append(&file, entries);
    files_replace(job, output, text_finish(&file));
}
