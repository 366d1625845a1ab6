// What a library or firmware needs beside the back end's work: a C header, and a linker script.
#pragma once

#include "daemon/job/job.h"

// The absolute path of `--linker-script`, or NULL if there is none. False after reporting why it cannot be used.
bool products_find_script(Job *job, const char *output, const char **script);
// Where the header of the archive `output` goes; NULL after reporting why it cannot.
const char *products_header_path(Job *job, const char *output);
// One that has not changed is left alone, so that what includes it is not compiled again.
void products_write_header(Job *job, const char *path, Text header);
