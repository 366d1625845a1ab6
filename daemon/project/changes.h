// A set of files and directories to make, all or none. Paths are relative to the job's root; its arena owns the rest.
#pragma once

#include "daemon/job/job.h"

typedef enum { CHANGE_DIRECTORY, CHANGE_NEW_FILE, CHANGE_EXTENDED_FILE } ChangeKind;

typedef struct {
    ChangeKind kind;
    const char *path; // absolute
    Text contents;
    Text former; // of an extended file
} Change;

typedef struct {
    Job *job;
    Array(Change) list;
} Changes;

// What is already as wanted is no change. What is there and differs is a conflict, which becomes the job's error.
void changes_add_directory(Changes *changes, const char *path);
void changes_add_file(Changes *changes, const char *path, Text contents);
void changes_extend_file(Changes *changes, const char *path, Text former, Text addition);
// A conflict that the caller has found. `why` completes "PATH exists, and ...".
void changes_refuse(Changes *changes, const char *path, const char *why);

// Lists the changes in the reply and, unless this is a dry run, makes them. After a failure it takes them back.
void changes_apply(Changes *changes, bool is_dry_run);
