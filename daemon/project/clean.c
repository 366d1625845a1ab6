#include "daemon/project/clean.h"

#include "daemon/job/output.h"
#include "daemon/job/path.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

// One path from the root on each line, after an empty line.
#define LIST_PATH FILES_STATE "/outputs"
#define LIST_LOCK "outputs.lock"

static const char *in_root(Job *job, const char *path) {
    return path_join(&job->arena, job->root, path);
}

static Text read_list(Job *job) {
    Text list = {0};
    bool is_read = disk_read_file(AT_FDCWD, in_root(job, LIST_PATH), &job->arena, &list) == 0;
    return is_read && list.size ? text_copy(&job->arena, list) : TEXT("\n");
}

bool clean_remember(Job *job, const char *path) {
    const char *line = text_format(&job->arena, "\n%s\n", path + strlen(in_root(job, ""))).bytes;
    if (strstr(read_list(job).bytes, line)) return true;
    int lock = files_lock(job, LIST_LOCK);
    if (lock < 0) return false;
    bool is_listed =
        files_replace(job, in_root(job, LIST_PATH), text_format(&job->arena, "%s%s", read_list(job).bytes, line + 1));
    close(lock);
    return is_listed;
}

static void report_kept(Job *job, const char *path) {
    const char *cause = strerror(errno);
    JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "cannot remove `%s`: %s", files_shown(job, path), cause);
}

// Directories that this leaves empty go too, up to `bin` itself.
static void remove_output(Job *job, const char *listed) {
    if (!text_starts_with(text_of(listed), TEXT("bin/")) || strstr(listed, "/../")) return;
    const char *path = in_root(job, listed);
    if (unlink(path) != 0 && errno != ENOENT && errno != ENOTDIR && errno != EISDIR) report_kept(job, path);
    size_t bin_size = strlen(in_root(job, "bin"));
    do {
        path = path_parent(&job->arena, path);
    } while (strlen(path) > bin_size && rmdir(path) == 0);
}

static void remove_outputs(Job *job) {
    if (access(in_root(job, LIST_PATH), F_OK) != 0) return;
    int lock = files_lock(job, LIST_LOCK);
    if (lock < 0) return;
    char *rest = (char *)text_copy(&job->arena, read_list(job)).bytes;
    while (rest) remove_output(job, strsep(&rest, "\n"));
    if (!job->diagnostics.count) unlink(in_root(job, LIST_PATH));
    close(lock);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_programs(Job *job) {
    SourceEntries entries = {0};
    bool has_links;
    disk_list_directory(AT_FDCWD, job->request.run_directory, &job->arena, &entries, &has_links);
    const char *mark = output_workspace_mark(job);
    FOR_EACH (entry, entries) {
        if (strstr(entry->name.bytes, mark))
            unlink(path_join(&job->arena, job->request.run_directory, entry->name.bytes));
    }
}

void clean_workspace(Job *job) {
    enum { OPEN_DIRECTORIES = 16 };
    remove_programs(job);
    if (!job_group(job)->in_project) return;
    remove_outputs(job);
    const char *cache = in_root(job, ".sec/cache");
    if (nftw(cache, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        report_kept(job, cache);
}
