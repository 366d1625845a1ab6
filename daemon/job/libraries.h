// What `--link` and a manifest's `link` name.
#pragma once

#include "daemon/job/job.h"
#include "lower/lower.h"

// Makes paths absolute, in the job's arena. False after reporting one that cannot be read, or that `output` names too.
bool libraries_resolve(Job *job, const char *output, LinkInputs *inputs);
// Reports a file, which the command line calls `word`, that the linker cannot read or that `output` would replace.
bool libraries_check_file(Job *job, const char *word, const char *path, const char *output);
// Whether a word of `--link` names a file, and not a library of the system's.
bool libraries_is_path(const char *word);
