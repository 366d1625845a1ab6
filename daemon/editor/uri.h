// Between `file:` URIs and paths. Results live in `arena`.
#pragma once

#include "core/base/text.h"

// NULL if it names no file of this machine.
const char *uri_to_path(Arena *arena, const char *uri);
const char *uri_from_path(Arena *arena, const char *path);
