#include "client/destination.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_standard_output(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

bool destination_check(Client *client, const char *path) {
    struct stat existing;
    if (is_standard_output(path) || stat(path, &existing) != 0) return true;
    struct stat input;
    char resolved[PATH_MAX];
    bool is_input = client->line.input && stat(client->line.input, &input) == 0 && S_ISREG(input.st_mode) &&
                    input.st_dev == existing.st_dev && input.st_ino == existing.st_ino;
    if (!is_input && !(realpath(path, resolved) && command_line_names_source(resolved))) return true;
    diagnostics_add_unplaced(&client->arena, &client->diagnostics, DIAG_OUTPUT_IS_SOURCE,
                             "will not write to `%s`, which is a source file", path);
    return false;
}

bool destination_write(Client *client, const char *path, Text text) {
    bool is_standard = is_standard_output(path);
    FILE *file = is_standard ? stdout : fopen(path, "we");
    bool written = file && (!text.size || fwrite(text.bytes, text.size, 1, file));
    if (file && (is_standard ? fflush(file) : fclose(file)) != 0) written = false;
    if (written) return true;
    return is_standard ? client_fail(client, DIAG_UNWRITABLE_OUTPUT, "cannot write to standard output")
                       : client_fail(client, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`", path);
}
