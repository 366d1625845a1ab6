// The linker inside the server. An image is one output's executable, kept in memory between builds, in which an edit
// replaces only its own functions and statics. It serves freestanding, unoptimised programs for an x86-64 host.
#pragma once

#include "lower/link/link.h"

bool image_suits(const Link *link);

Image *image_create(void);
// Also removes its spare file.
void image_destroy(Image *image);
size_t image_bytes_held(const Image *image);
// Whether edits have left so much unused that linking afresh is worth its while.
bool image_is_wasteful(const Image *image);

// These change nothing that the image holds, so a build may be given up after them.
bool image_recall(Image *image, Arena *arena, LinkUnit *unit);
bool image_recall_function(const LinkUnit *unit, const PlacedFunction *placed);

// Makes the image that of the link's units. False if that takes a full linker, if only to say what is wrong; the
// image can then only be destroyed.
bool image_update(Image *image, const Link *link);
LowerResult image_publish(Image *image, const Link *link);
