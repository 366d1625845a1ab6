// Files and directories: their identities, and the two inputs that read them.
#pragma once

#include "queries/db.h"

DECLARE_ID(FileId);

typedef enum {
    ORIGIN_WORKSPACE,
    ORIGIN_LIBRARY,
    ORIGIN_EXPRESSION, // no file, but the text given to `secc eval`; the path is that text
    ORIGIN_TYPE,       // likewise, the type given to `secc layout`
} Origin;

static inline bool origin_is_command_line(uint64_t origin) {
    return origin == ORIGIN_EXPRESSION || origin == ORIGIN_TYPE;
}

HASHED_BEGIN
typedef struct {
    uint64_t origin; // Origin
    Symbol path;
} File;

typedef struct {
    Symbol name;
    uint64_t is_directory;
} ListingEntry;
HASHED_END

FileId file_id(Db *db, Origin origin, Text path);
const File *file_of(Db *db, FileId file);
FileId file_directory(Db *db, FileId file);
FileId file_in_directory(Db *db, FileId directory, Text name);
// The last component of its path.
Text file_name(Db *db, FileId file);

static inline bool file_in_library(Db *db, FileId file) {
    return file_of(db, file)->origin == ORIGIN_LIBRARY;
}

typedef struct {
    int error; // an errno value
    Text text;
    Fingerprint fingerprint;
} FileText;

DECLARE_QUERY(file_text, FileId, FileText);
void file_text_fingerprint(Fingerprint *sum, const FileText *text);

// Only what can matter to a program: directories and `.sec` files whose names do not start with a dot, by name.
typedef struct {
    int error;
    Span(ListingEntry) entries;
} Listing;

DECLARE_QUERY(directory_listing, FileId, Listing);
void listing_fingerprint(Fingerprint *sum, const Listing *listing);
