#include "daemon/job/libraries.h"

#include "daemon/job/path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_shared(const char *word) {
    return text_ends_with(text_of(word), TEXT(".so")) || strstr(basename(word), ".so.");
}

bool libraries_is_path(const char *word) {
    Text text = text_of(word);
    return strchr(word, '/') || text_ends_with(text, TEXT(".o")) || text_ends_with(text, TEXT(".a")) || is_shared(word);
}

bool libraries_check_file(Job *job, const char *word, const char *path, const char *output) {
    struct stat file;
    struct stat existing;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0) {
        JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s", word, strerror(errno));
    } else if (!S_ISREG(file.st_mode)) {
        JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot link with `%s`: it is not a regular file", word);
    } else if (stat(output, &existing) == 0 && existing.st_dev == file.st_dev && existing.st_ino == file.st_ino) {
        JOB_REPORT(job, DIAG_OUTPUT_IS_SOURCE, "will not write to `%s`, which is to be linked", word);
    } else {
        return true;
    }
    return false;
}

typedef Array(LinkInput) Resolved;

static bool resolve(Job *job, const char *word, const char *directory, const char *output, Resolved *resolved) {
    LinkInput input = {LINK_LIBRARY_NAME, word};
    if (libraries_is_path(word)) {
        input = (LinkInput){is_shared(word) ? LINK_SHARED_FILE : LINK_FILE, path_join(&job->arena, directory, word)};
        if (!libraries_check_file(job, word, input.name, output)) return false;
    }
    ARRAY_PUSH(&job->arena, resolved, input);
    return true;
}

bool libraries_resolve(Job *job, const char *output, LinkInputs *inputs) {
    Resolved resolved = {0};
    FOR_EACH (word, job->line.libraries) {
        if (!resolve(job, *word, job->request.directory, output, &resolved)) return false;
    }
    FOR_EACH (word, job->plan->link) {
        if (!resolve(job, word->bytes, job->root, output, &resolved)) return false;
    }
    *inputs = (LinkInputs){resolved.items, resolved.count};
    return true;
}
