#include "daemon/job/input.h"

#include "core/base/nearest.h"
#include "daemon/job/path.h"
#include "daemon/workspace/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// Reports a manifest in `directory` or above it. To ignore one would compile the program under the wrong settings.
static bool refuse_project(Job *job, const char *directory) {
    Arena *arena = &job->arena;
    while (access(path_join(arena, directory, ".sec/sec.toml"), F_OK) != 0) {
        if (strcmp(directory, "/") == 0) return false;
        directory = path_parent(arena, directory);
    }
    JOB_REPORT(job, DIAG_IMPLEMENTATION_GAP, "projects are not implemented, and `%s.sec/sec.toml` makes this one",
               path_prefix(arena, job->request.directory, directory).bytes);
    return true;
}

static void suggest_neighbour(Job *job, const char *path) {
    SourceEntries entries = {0};
    bool has_links;
    disk_list_directory(AT_FDCWD, path_parent(&job->arena, path), &job->arena, &entries, &has_links);
    Nearest nearest = {.wanted = text_of(basename(path))};
    Text completed = text_format(&job->arena, "%s.sec", nearest.wanted.bytes);
    FOR_EACH (entry, entries) {
        if (text_equal(entry->name, completed)) {
            nearest.best = entry->name;
            break;
        }
        if (entry->is_directory || text_ends_with(entry->name, TEXT(".sec"))) nearest_offer(&nearest, entry->name);
    }
    if (!nearest.best.size) return;
    const char *input = job->line.input;
    JOB_HELP(job, "did you mean `%.*s%s`?", (int)(basename(input) - input), input, nearest.best.bytes);
}

static bool report_unreadable(Job *job, const char *path) {
    int error = errno;
    const char *input = job->line.input;
    bool may_name_target = error == ENOENT && !strchr(input, '/') && !text_ends_with(text_of(input), TEXT(".sec"));
    if (may_name_target && refuse_project(job, job->request.directory)) return false;
    JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s", input, strerror(error));
    if (error == ENOENT) suggest_neighbour(job, path);
    return false;
}

static bool check_file(Job *job, const struct stat *status) {
    const char *input = job->line.input;
    if (!text_ends_with(text_of(input), TEXT(".sec"))) {
        JOB_REPORT(job, DIAG_USAGE, "`%s` is neither a .sec file nor a directory", input);
    } else if (!S_ISREG(status->st_mode)) {
        JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: it is not a regular file", input);
    } else if (status->st_size > DISK_LARGEST_FILE) {
        JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: it is larger than %d MiB", input,
                   DISK_LARGEST_FILE >> 20);
    }
    return !job->diagnostics.count;
}

bool input_resolve(Job *job) {
    Arena *arena = &job->arena;
    const char *input = job->line.input;
    if (!input || !*input) {
        if (!input && refuse_project(job, job->request.directory)) return false;
        JOB_REPORT(job, DIAG_USAGE, "`secc %s` needs an input", command_info(job->line.command)->name);
        JOB_HELP(job, "name a .sec file, or a directory of them");
        return false;
    }
    const char *path = path_join(arena, job->request.directory, input);
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) return report_unreadable(job, path);
    bool is_directory = S_ISDIR(status.st_mode);
    if (!is_directory && !check_file(job, &status)) return false;

    // A file that is itself a link belongs to the directory that holds the link.
    char root[PATH_MAX];
    if (!realpath(is_directory ? path : path_parent(arena, path), root)) return report_unreadable(job, path);
    job->root = text_copy(arena, text_of(root)).bytes;
    job->entry = is_directory ? TEXT("") : text_of(basename(path));
    job->kind = strcmp(job->line.platform->os, "baremetal") == 0 ? TARGET_FIRMWARE : TARGET_COMMAND;
    return !refuse_project(job, job->root);
}
