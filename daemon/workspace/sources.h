// A database's view of the disk. It notes how each file and directory looked when it was read, failures included, and
// before each request sweeps them and invalidates those that may have changed.
#pragma once

#include "queries/compiler.h"

#include <sys/stat.h>

typedef struct Sources Sources;

Sources *sources_create(void);
void sources_destroy(Sources *sources);
// For the database to read through, between sources_begin and sources_end.
SourceHost sources_host(Sources *sources);

// Opens the two roots and sweeps. They are opened anew for each request, so a directory may be deleted and made again,
// or be another one altogether.
void sources_begin(Sources *sources, Db *db, const char *workspace_root, const char *library_root);
// Closes the roots, and returns how many files were read.
uint64_t sources_end(Sources *sources);
// Whether the file with this status is one that the database has read, under whatever name.
bool sources_include(const Sources *sources, const struct stat *file);
