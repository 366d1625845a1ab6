// What both linkers need to replace an output.
#pragma once

#include "lower/link/link.h"

// An unused, hidden name beside the output, in the link's arena. NULL, with errno set, if nothing can be made there.
const char *output_temporary_path(const Link *link);
// Removes such files that killed servers left there. One that is under an hour old may be in use, and stays.
void output_remove_abandoned(const Link *link);
LowerResult output_cannot_write(const Link *link, const char *cause);

// A program cannot start while any process has it open for writing, and a child has copies of all our descriptors for
// a moment. So no child is spawned while an executable is being written.
void output_begin_writing(void);
void output_end_writing(void);
void output_begin_spawning(void);
void output_end_spawning(void);
