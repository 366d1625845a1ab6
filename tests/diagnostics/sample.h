// Builds diagnostics for the printers' tests. Everything lives until the test ends.
#pragma once

#include "core/diagnostics/diagnostic.h"

#include <criterion/criterion.h>

Arena *sample_arena(void);
void sample_free(void);
// The part of `marked` that is between « and », in a file that holds the rest.
Place sample_place(const char *path, const char *marked);
Diagnostics sample_diagnostic(Place place, const Remark *remarks, size_t remark_count);
const char *sample_human(Diagnostics diagnostics, DiagnosticStyle style);
