#include "daemon/job/output.h"

#include "core/base/hash.h"
#include "daemon/job/path.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

// A file's name without `.sec`, or a directory's name.
static const char *program_name(Job *job) {
    Text name =
        job->entry.size ? (Text){job->entry.bytes, job->entry.size - strlen(".sec")} : text_of(basename(job->root));
    return name.size ? text_copy(&job->arena, name).bytes : "main";
}

// One file for each input and plan, so that runs of different programs never start each other's.
static const char *run_path(Job *job) {
    enum { LONGEST_NAME = 64 };
    const CommandLine *line = &job->line;
    Text identity = text_format(&job->arena, "%s/%s %s %d %d %d %s", job->root, job->entry.bytes, line->platform->name,
                                line->command, line->profile, line->unchecked, job->request.library);
    return text_format(&job->arena, "%s/%.*s-%016" PRIx64, job->request.run_directory, LONGEST_NAME, program_name(job),
                       hash_bytes(identity.bytes, identity.size, 0))
        .bytes;
}

// Why an executable cannot be put at `path`, or NULL. It goes there by renaming, which would destroy a device or link.
static const char *find_obstacle(Job *job, const char *path, const struct stat *existing) {
    if (existing && S_ISDIR(existing->st_mode)) return "it is a directory";
    if (existing && S_ISLNK(existing->st_mode)) return "it is a symbolic link";
    if (existing && !S_ISREG(existing->st_mode)) return "it is not a regular file";
    const char *directory = path_join(&job->arena, path_parent(&job->arena, path), ".");
    return access(directory, W_OK) == 0 ? NULL : strerror(errno);
}

const char *output_choose(Job *job, const Sources *sources) {
    if (command_line_runs(&job->line)) return run_path(job);
    Arena *arena = &job->arena;
    const char *directory = job->request.directory;
    const char *shown = job->line.output;
    if (!shown)
        shown = text_format(arena, "%s%s", path_prefix(arena, directory, job->root).bytes, program_name(job)).bytes;
    const char *path = path_join(arena, directory, shown);

    struct stat status;
    const struct stat *existing = lstat(path, &status) == 0 ? &status : NULL;
    const char *obstacle = find_obstacle(job, path, existing);
    if (obstacle) {
        JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`: %s", shown, obstacle);
    } else if (command_line_names_source(path) || (existing && sources_include(sources, existing))) {
        JOB_REPORT(job, DIAG_OUTPUT_IS_SOURCE, "will not write to `%s`, which is a source file", shown);
    } else {
        return path;
    }
    if (!job->line.output) JOB_HELP(job, "choose another name with `-o`");
    return NULL;
}
