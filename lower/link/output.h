// What both linkers need to replace an output.
#pragma once

#include "lower/link/link.h"

#include <sys/stat.h>

// An unused, hidden name beside the output, in the link's arena. NULL, with errno set, if nothing can be made there.
const char *output_temporary_path(const Link *link);
// Removes such files that killed servers left there. One that is under an hour old may be in use, and stays.
void output_remove_abandoned(const Link *link);
LowerResult output_cannot_write(const Link *link, const char *cause);

// Gives a written file its mode and the exact time, and describes it. The kernel stamps a write with a coarse clock, so
// against that time even a write within the same tick shows. False, with errno set, on failure.
bool output_stamp(const Link *link, int file, struct stat *status);
// Stamps an output that is current, or Make would find it older than a source for ever. False if it is no longer the
// file that `status` describes.
bool output_renew(const Link *link, struct stat *status);
// Whether nothing but a renaming can have come between the two.
bool output_is_same(const struct stat *then, const struct stat *now);

// A program cannot start while any process has it open for writing, and a child has copies of all our descriptors for
// a moment. So no child is spawned while an executable is being written.
void output_begin_writing(void);
void output_end_writing(void);
void output_begin_spawning(void);
void output_end_spawning(void);
