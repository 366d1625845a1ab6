#include "daemon/cache/pack.h"

#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_SIZE = 256 << 10 };

// The bytes follow it.
typedef struct {
    uint64_t checksum; // of all after it
    uint64_t size;
    Fingerprint key;
} EntryHeader;

typedef struct {
    uint64_t row_count;
    uint64_t checksum; // of the rows
} Trailer;

static uint64_t entry_checksum(const EntryHeader *header, size_t entry_size, uint64_t seed) {
    return hash_bytes((const char *)header + sizeof header->checksum, entry_size - sizeof header->checksum, seed);
}

static const EntryHeader *draft_find(const Draft *draft, Fingerprint key) {
    uint64_t number = map_get(&draft->row_numbers, pack_short_key(key));
    const EntryHeader *header = number ? (const EntryHeader *)draft->entries.items[number - 1] : NULL;
    return header && fingerprint_equal(header->key, key) ? header : NULL;
}

void draft_add(Draft *draft, uint64_t seed, Fingerprint key, Text bytes) {
    const EntryHeader *known = draft_find(draft, key);
    if (known && text_equal((Text){(const char *)(known + 1), known->size}, bytes)) return;
    size_t size = sizeof(EntryHeader) + bytes.size;
    EntryHeader *header = arena_alloc(&draft->arena, size);
    *header = (EntryHeader){.size = bytes.size, .key = key};
    if (bytes.size) memcpy(header + 1, bytes.bytes, bytes.size);
    header->checksum = entry_checksum(header, size, seed);
    ARRAY_PUSH(&draft->arena, &draft->entries, (const char *)header);
    ARRAY_PUSH(&draft->arena, &draft->rows, (PackRow){pack_short_key(key), (uint32_t)draft->size, (uint32_t)size});
    *map_slot(&draft->arena, &draft->row_numbers, pack_short_key(key)) = draft->rows.count;
    draft->size += size;
}

bool draft_get(const Draft *draft, Fingerprint key, Arena *arena, Text *bytes) {
    const EntryHeader *header = draft_find(draft, key);
    if (header) *bytes = text_copy(arena, (Text){(const char *)(header + 1), header->size});
    return header != NULL;
}

// A file takes less than it is given only when there is no room for the rest.
static bool write_whole(int file, Text bytes) {
    return write(file, bytes.bytes, bytes.size) == (ssize_t)bytes.size;
}

static bool drain(int file, TextBuffer *buffer) {
    Text bytes = text_finish(buffer);
    buffer->size = 0;
    return write_whole(file, bytes);
}

bool draft_write(const Draft *draft, uint64_t seed, int file) {
    Arena arena = {0};
    TextBuffer buffer = {.arena = &arena};
    bool written = true;
    for (size_t i = 0; i < draft->rows.count && written; i++) {
        Text entry = {draft->entries.items[i], draft->rows.items[i].size};
        if (entry.size >= WRITE_SIZE) {
            written = drain(file, &buffer) && write_whole(file, entry);
            continue;
        }
        text_append(&buffer, entry);
        if (buffer.size >= WRITE_SIZE) written = drain(file, &buffer);
    }
    Text table = {(const char *)draft->rows.items, draft->rows.count * sizeof(PackRow)};
    Trailer trailer = {draft->rows.count, hash_bytes(table.bytes, table.size, seed)};
    text_append(&buffer, table);
    text_append(&buffer, (Text){(const char *)&trailer, sizeof trailer});
    written = written && drain(file, &buffer);
    arena_free(&arena);
    return written;
}

void draft_clear(Draft *draft) {
    arena_free(&draft->arena);
    *draft = (Draft){0};
}

static bool read_exactly(int file, void *bytes, size_t size, size_t offset) {
    return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

PackTable pack_read_table(int file, uint64_t seed, Arena *arena) {
    struct stat status;
    Trailer trailer;
    if (fstat(file, &status) != 0 || status.st_size < (off_t)sizeof trailer ||
        status.st_size > 2 * (off_t)PACK_LARGEST) {
        return (PackTable){0};
    }
    size_t end = (size_t)status.st_size - sizeof trailer;
    if (!read_exactly(file, &trailer, sizeof trailer, end) ||
        trailer.row_count > end / (sizeof(PackRow) + sizeof(EntryHeader))) {
        return (PackTable){0};
    }
    size_t size = trailer.row_count * sizeof(PackRow);
    PackRow *rows = arena_alloc(arena, size);
    bool is_whole = read_exactly(file, rows, size, end - size) && hash_bytes(rows, size, seed) == trailer.checksum;
    return (PackTable){rows, is_whole ? trailer.row_count : 0};
}

bool pack_read_entry(int file, uint64_t seed, PackRow row, Arena *arena, Fingerprint *key, Text *bytes) {
    if (row.size < sizeof(EntryHeader)) return false;
    EntryHeader *header = arena_alloc(arena, row.size);
    if (!read_exactly(file, header, row.size, row.offset)) return false;
    *key = header->key;
    *bytes = (Text){(const char *)(header + 1), row.size - sizeof *header};
    return header->checksum == entry_checksum(header, row.size, seed);
}
