// The images that a server keeps between builds, by output. Any thread may use it.
#pragma once

#include "lower/link/link.h"

Shelf *shelf_create(void);
void shelf_destroy(Shelf *shelf);
size_t shelf_bytes_held(Shelf *shelf);

// The caller has the image alone until it puts it back. It is a new one if there is none, or none worth keeping.
Image *shelf_take(Shelf *shelf, const char *output);
void shelf_put(Shelf *shelf, const char *output, Image *image);
// Above it images are destroyed, the least recently used first, but never the one that was put last.
void shelf_set_limit(Shelf *shelf, size_t byte_limit);
void shelf_clear(Shelf *shelf);
