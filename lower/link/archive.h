// Archives in the GNU format, with no time, owner or other trace of who made them.
#pragma once

#include "lower/link/link.h"

void archive_append_member(TextBuffer *archive, const char *name, Text contents);
// An archive of one object, with an index of the symbols that it defines. In the link's arena.
Text archive_of_object(const Link *link, Text object);
