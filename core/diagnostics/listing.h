// `secc diagnostics`: the catalogue in the order of its IDs, with each entry's rule and an example that breaks it.
#pragma once

#include "core/diagnostics/diagnostic.h"

// Prints every entry or, unless `wanted` is NULL, the one with that ID or name. It reports that there is none.
void listing_print(TextBuffer *out, const char *wanted, bool as_json, Diagnostics *diagnostics);
