// The text files that a command line names. The client writes them, as only it knows what /dev/stdout is.
#pragma once

#include "client/client.h"

// Reports, and returns false, if writing to `path` would overwrite a source file by way of a link.
bool destination_check(Client *client, const char *path);
// NULL and `-` are standard output. Reports a failure.
bool destination_write(Client *client, const char *path, Text text);
// Likewise, but a failure leaves a regular file as it was.
bool destination_replace(Client *client, const char *path, Text text);
