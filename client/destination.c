#include "client/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

// A link may be /dev/stdout, and so is written through. So is a file in a directory that takes no new one.
bool destination_replace(Client *client, const char *path, Text text) {
    if (is_standard_output(path)) return destination_write(client, path, text);
    struct stat existing;
    bool exists = lstat(path, &existing) == 0;
    if (exists && (!S_ISREG(existing.st_mode) || access(path, W_OK) != 0)) return destination_write(client, path, text);
    char *temporary = (char *)text_format(&client->arena, "%.*s.secc-XXXXXX", (int)(basename(path) - path), path).bytes;
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0 && errno == EACCES) return destination_write(client, path, text);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    mode_t mode = exists ? existing.st_mode & ACCESSPERMS : DEFFILEMODE & ~client->request.umask;
    bool written = file && (!text.size || fwrite(text.bytes, text.size, 1, file)) && fchmod(descriptor, mode) == 0;
    if (file && fclose(file) == 0 && written && rename(temporary, path) == 0) return true;
    client_fail(client, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`", path);
    if (descriptor >= 0) unlink(temporary);
    return false;
}
