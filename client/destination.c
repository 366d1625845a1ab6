#include "client/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

static bool write_all(int file, Text text) {
    for (size_t written = 0; written < text.size;) {
        ssize_t size = TEMP_FAILURE_RETRY(write(file, text.bytes + written, text.size - written));
        if (size < 0) return false;
        written += (size_t)size;
    }
    return true;
}

bool destination_write(Client *client, const char *path, Text text) {
    if (is_standard_output(path)) {
        return write_all(STDOUT_FILENO, text) ||
               client_fail(client, DIAG_UNWRITABLE_OUTPUT, "cannot write to standard output");
    }
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    bool written = file >= 0 && write_all(file, text);
    if (file >= 0 && close(file) != 0) written = false;
    return written || client_fail(client, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`", path);
}
