// Puts an image's bytes on disk. Two files take turns: the output, and a spare in the cache that was the output before.
// The spare gets the ranges that it lacks and is exchanged with the output, so that path always names a whole program.
#pragma once

#include "lower/link/image/sections.h"
#include "lower/link/link.h"

#include <sys/stat.h>

// A file that held the image at some time.
typedef struct {
    bool is_known;
    struct stat status; // as it was left
    Arena arena;
    Ranges lacks[REGION_COUNT];
    size_t lack_count;
} Copy;

// A zeroed Publisher knows no file. It owns its memory and the spare file.
typedef struct {
    Copy output;
    Copy spare;
    char *spare_path; // NULL until there is a spare
} Publisher;

// Takes the changes out of the sections. `has_moved` says that they have new offsets in the file.
LowerResult publish(Publisher *publisher, Sections *sections, bool has_moved, const Link *link);
void publisher_end(Publisher *publisher);
