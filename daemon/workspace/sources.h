// A database's view of the disk. Before each request it invalidates the files and directories that may have changed
// since they were read, failures included: those that the watcher names, and of the rest those that a sweep finds
// changed.
#pragma once

#include "queries/compiler.h"

#include <sys/stat.h>

typedef struct Sources Sources;

// Watches take milliseconds to give back, so a database that serves one request sets none.
Sources *sources_create(bool will_be_reused);
void sources_destroy(Sources *sources);
// For a worker, each of whose sandboxes holds only some of the sources: what is known of the others is kept.
void sources_keep_absent_files(Sources *sources);
// For the database to read through, between sources_begin and sources_end.
SourceHost sources_host(Sources *sources);

// Opens the two roots and invalidates. They are opened anew for each request, so a directory may be deleted and made
// again, or be another one altogether.
void sources_begin(Sources *sources, Db *db, const char *workspace_root, const char *library_root);
// Closes the roots, and returns how many files were read.
uint64_t sources_end(Sources *sources);
// It grows by one whenever something is read and has other content than the last time. That of a later Sources is
// larger than any of an earlier one.
uint64_t sources_revision(const Sources *sources);
// Between requests: reads what may have changed, only to bring the revision up to date.
void sources_look(Sources *sources, Db *db, const char *workspace_root, const char *library_root);
// Whether the file with this status is one that the database has read, under whatever name.
bool sources_include(const Sources *sources, const struct stat *file);
