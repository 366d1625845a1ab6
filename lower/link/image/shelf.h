// The images that a server keeps between builds, by output. Any thread may use it.
#pragma once

#include "lower/link/link.h"

Shelf *shelf_create(void);
void shelf_destroy(Shelf *shelf);
size_t shelf_bytes_held(Shelf *shelf);

// The caller has the image alone until it puts it back. It is a new one if there is none, or none worth keeping.
Image *shelf_take(Shelf *shelf, const char *output);
void shelf_put(Shelf *shelf, const char *output, Image *image);
// Destroys images, the least recently used first, until the rest hold no more than this.
void shelf_trim(Shelf *shelf, size_t byte_limit);
