#include "daemon/project/files.h"

#include "daemon/job/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *files_shown(Job *job, const char *path) {
    Text prefix = path_prefix(&job->arena, job->request.directory, path_parent(&job->arena, path));
    return text_format(&job->arena, "%s%s", prefix.bytes, basename(path)).bytes;
}

// Reports that `path` cannot be written, for the reason in errno, and returns false.
static bool files_fail(Job *job, const char *path) {
    const char *cause = strerror(errno);
    JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`: %s", files_shown(job, path), cause);
    return false;
}

// The server's own umask is not the caller's, so modes are set after creating. A directory that a group shares has the
// set-group-ID bit, which a new one inherits and must keep.
static bool give_callers_mode(const Job *job, const char *directory) {
    struct stat status;
    return stat(directory, &status) == 0 &&
           chmod(directory, (status.st_mode & S_ISGID) | (ACCESSPERMS & ~job->request.umask)) == 0;
}

bool files_make_directory(Job *job, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) return true;
    if (!files_make_directory(job, path_parent(&job->arena, path))) return false;
    if (mkdir(path, S_IRWXU) == 0) return give_callers_mode(job, path) || files_fail(job, path);
    // Another build may have made it meanwhile.
    return (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) || files_fail(job, path);
}

bool files_replace(Job *job, const char *path, Text contents) {
    char resolved[PATH_MAX];
    struct stat status;
    bool exists = realpath(path, resolved) && stat(resolved, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`: it is not a regular file", files_shown(job, path));
        return false;
    }
    if (exists && access(resolved, W_OK) != 0) return files_fail(job, path);
    const char *real = exists ? resolved : path;
    char *temporary = (char *)path_join(&job->arena, path_parent(&job->arena, real), ".secc-XXXXXX");
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file) return files_fail(job, path);
    mode_t mode = exists ? status.st_mode & ACCESSPERMS : DEFFILEMODE & ~job->request.umask;
    bool written = (!contents.size || fwrite(contents.bytes, contents.size, 1, file)) && fchmod(descriptor, mode) == 0;
    written = fclose(file) == 0 && written && rename(temporary, real) == 0;
    if (written) return true;
    files_fail(job, path);
    unlink(temporary);
    return false;
}

int files_lock(Job *job, const char *name) {
    enum { PAUSE_MICROSECONDS = 5000 }; // a blocking wait could not be cancelled
    const char *directory = path_join(&job->arena, job->root, FILES_STATE);
    if (!files_make_directory(job, directory)) return -1;
    const char *path = path_join(&job->arena, directory, name);
    int lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0) {
        files_fail(job, path);
        return -1;
    }
    fchmod(lock, DEFFILEMODE & ~job->request.umask);
    while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        if (job->cancelled || (errno != EWOULDBLOCK && !files_fail(job, path))) {
            close(lock);
            return -1;
        }
        usleep(PAUSE_MICROSECONDS);
    }
    return lock;
}
