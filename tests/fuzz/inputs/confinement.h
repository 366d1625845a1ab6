// Keeps the editor's target within its scratch folder and the library, which it only reads, so that a finding does not
// depend on the machine.
#pragma once

#include "daemon/workspace/sources.h"

#include <jansson.h>

// Moves every file that the message names into the scratch folder, and removes the process that it names.
void confine_message(Arena *arena, json_t *message);

// The linker puts these two in the place of the server's functions (`--wrap`).
const char *nearest_project_within(Arena *arena, const char *directory) __asm__("__wrap_input_nearest_project");
SourceHost guarded_host(Sources *sources) __asm__("__wrap_sources_host");
