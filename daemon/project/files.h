// Writing a project's files and directories as the job's caller would. Each function that fails reports why.
#pragma once

#include "daemon/job/job.h"

#define FILES_STATE ".sec/state"
// Held by whoever edits the manifest, or relies on its build counters.
#define FILES_MANIFEST_LOCK "manifest.lock"

// An absolute path as the caller would spell it, in the job's arena.
const char *files_shown(Job *job, const char *path);
// Makes a directory, and those above it that are missing.
bool files_make_directory(Job *job, const char *path);
// Replaces or creates a file in one step. One that exists keeps its permissions, and a link to it stays a link.
bool files_replace(Job *job, const char *path, Text contents);
// Waits for the lock of this name in the project's state directory. Closing the descriptor releases it; it is -1 after
// an error, or if the job was cancelled.
int files_lock(Job *job, const char *name);
