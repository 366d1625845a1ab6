// Reading source files and directories. `path` is relative to the descriptor `base`, and results live in `arena`.
// Each function returns 0 or an errno value.
#pragma once

#include "queries/compiler.h"

#include <sys/stat.h>

enum { DISK_LARGEST_FILE = 256 << 20 };

// Why a file with this status is not read: EFBIG, EISDIR, or ENOTSUP for a pipe, socket or device. 0 if it is read.
int disk_refusal(const struct stat *status);
// Never blocks on something that is not a regular file.
int disk_read_file(int base, const char *path, Arena *arena, Text *contents);
// The entries are sorted by name. `has_links` tells whether any is a symbolic link.
int disk_list_directory(int base, const char *path, Arena *arena, SourceEntries *entries, bool *has_links);
