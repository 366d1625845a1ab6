#include "queries/source/files.h"

#include <stdlib.h>

FileId file_id(Db *db, Origin origin, Text path) {
    File file = {origin, db_symbol(db, path)};
    return (FileId){db_intern(db, &file, sizeof file)};
}

const File *file_of(Db *db, FileId file) {
    return db_interned(db, file.hash);
}

Text file_name(Db *db, FileId file) {
    Text path = db_text(db, file_of(db, file)->path);
    const char *slash = memrchr(path.bytes, '/', path.size);
    return slash ? (Text){slash + 1, (size_t)(path.bytes + path.size - slash - 1)} : path;
}

FileId file_directory(Db *db, FileId file) {
    Text path = db_text(db, file_of(db, file)->path);
    size_t prefix = path.size - file_name(db, file).size;
    return file_id(db, file_of(db, file)->origin, (Text){path.bytes, prefix ? prefix - 1 : 0});
}

FileId file_in_directory(Db *db, FileId directory, Text name) {
    const File *parent = file_of(db, directory);
    if (parent->path.hash) name = text_format(db_scratch(db), "%s/%.*s", db_spelling(db, parent->path), TEXT_ARG(name));
    return file_id(db, parent->origin, name);
}

static SourcePath source_path(Db *db, FileId file) {
    return (SourcePath){db_text(db, file_of(db, file)->path), file_in_library(db, file)};
}

FileText compute_file_text(Db *db, FileId key) {
    FileText result = {0};
    Text contents = source_path(db, key).path;
    if (!origin_is_command_line(file_of(db, key)->origin)) {
        result.error = db->host.read_file(db->host.context, source_path(db, key), db_scratch(db), &contents);
    }
    if (result.error || !contents.size) return (FileText){.error = result.error, .text = TEXT("")};
    result.text = (Text){engine_keep(db->engine, contents.bytes, contents.size), contents.size};
    fingerprint_add(&result.fingerprint, contents.bytes, contents.size);
    return result;
}

void file_text_fingerprint(Fingerprint *sum, const FileText *text) {
    FINGERPRINT_VALUE(sum, text->error);
    FINGERPRINT_VALUE(sum, text->fingerprint);
}

static int compare_entries(const void *left, const void *right) {
    return text_compare(((const SourceEntry *)left)->name, ((const SourceEntry *)right)->name);
}

Listing compute_directory_listing(Db *db, FileId key) {
    SourceEntries found = {0};
    Listing listing = {.error =
                           db->host.list_directory(db->host.context, source_path(db, key), db_scratch(db), &found)};
    if (listing.error || !found.count) return listing;
    qsort(found.items, found.count, sizeof *found.items, compare_entries);
    Array(ListingEntry) entries = {0};
    FOR_EACH (entry, found) {
        if (text_starts_with(entry->name, TEXT("."))) continue;
        if (!entry->is_directory && !text_ends_with(entry->name, TEXT(".sec"))) continue;
        PUSH(db, &entries, (ListingEntry){db_symbol(db, entry->name), entry->is_directory});
    }
    KEEP(db, listing.entries, entries);
    return listing;
}

void listing_fingerprint(Fingerprint *sum, const Listing *listing) {
    FINGERPRINT_VALUE(sum, listing->error);
    FINGERPRINT_SPAN(sum, listing->entries);
}
