// Arithmetic on paths. It asks the file system nothing, and its results live in `arena`.
#pragma once

#include "core/base/text.h"

// `path` as seen from `directory`: itself, if it is absolute.
const char *path_join(Arena *arena, const char *directory, const char *path);
// All but the last component of an absolute path. The parent of `/` is `/`.
const char *path_parent(Arena *arena, const char *path);
// What to put before the name of a file in the directory `to` to reach it from `from`: empty, or ending in `/`.
// Both are absolute, and hold no `.`, `..` or link.
Text path_prefix(Arena *arena, const char *from, const char *to);
