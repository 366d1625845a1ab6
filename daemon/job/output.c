#include "daemon/job/output.h"

#include "core/base/hash.h"
#include "daemon/job/path.h"
#include "daemon/project/clean.h"
#include "daemon/project/files.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *entry_directory(Job *job) {
    const CompilerRequest *request = &job->plan->request;
    return request->entry_is_directory && request->entry.size ? path_join(&job->arena, job->root, request->entry.bytes)
                                                              : job->root;
}

// A target's artifact, a file's name without `.sec`, or a directory's name.
static const char *program_name(Job *job) {
    const CompilerRequest *request = &job->plan->request;
    if (job->plan->artifact.size) return job->plan->artifact.bytes;
    Text name = request->entry_is_directory ? text_of(basename(entry_directory(job)))
                                            : (Text){request->entry.bytes, request->entry.size - strlen(".sec")};
    return name.size ? text_copy(&job->arena, name).bytes : "main";
}

const char *output_workspace_mark(Job *job) {
    return text_format(&job->arena, "-%016" PRIx64 "-", hash_bytes(job->root, strlen(job->root), 0)).bytes;
}

// One file for each input and plan, so that runs of different programs never start each other's.
static const char *run_path(Job *job) {
    enum { LONGEST_NAME = 64 };
    const ProjectPlan *plan = job->plan;
    const PlanSettings *settings = &plan->request.settings;
    TextBuffer identity = {.arena = &job->arena};
    text_appendf(&identity, "%s %s %s %s %s %d %d %s", plan->request.entry.bytes, settings->target.bytes,
                 settings->variant.bytes, plan->platform_name.bytes, plan->profile.bytes, job->line.command,
                 plan->request.unchecked, job->request.library);
    if (job->line.given[OPTION_BUILD_NUMBER]) text_appendf(&identity, " %" PRIu64, job->line.build_number);
    FOR_EACH (parameter, job->line.parameters) text_appendf(&identity, "%c%s", 0, *parameter);
    FOR_EACH (library, job->line.libraries)
        text_appendf(&identity, "%c%s", 0, path_join(&job->arena, job->request.directory, *library));
    return text_format(&job->arena, "%s/%.*s%s%016" PRIx64, job->request.run_directory, LONGEST_NAME, program_name(job),
                       output_workspace_mark(job), hash_bytes(identity.bytes, identity.size, 0))
        .bytes;
}

// A target's output goes under `bin`, and any other beside its source. NULL after an error.
static const char *default_path(Job *job) {
    const PlanSettings *settings = &job->plan->request.settings;
    if (!settings->target.size) return path_join(&job->arena, entry_directory(job), program_name(job));
    Text below = text_format(&job->arena, "bin/%s/%s/%s", settings->target.bytes, settings->variant.bytes,
                             job->plan->profile.bytes);
    const char *directory = path_join(&job->arena, job->root, below.bytes);
    const char *path = path_join(&job->arena, directory, program_name(job));
    return files_make_directory(job, directory) && (job->is_action || clean_remember(job, path)) ? path : NULL;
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
    const char *given = job->line.output;
    const char *path = given ? path_join(&job->arena, job->request.directory, given) : default_path(job);
    if (!path) return NULL;
    const char *shown = given ? given : files_shown(job, path);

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

// These name the caller's descriptors, of which the server can tell nothing.
static bool is_callers_own(const char *path) {
    return text_starts_with(text_of(path), TEXT("/dev/fd/")) || text_starts_with(text_of(path), TEXT("/proc/"));
}

void output_spare_sources(Job *job, const Sources *sources) {
    CommandLine *line = &job->line;
    const char **destinations[] = {&line->output, &line->depfile, &line->stats_file, &line->trace_file};
    // What `build` makes was checked as it was chosen.
    for (size_t i = line->command == COMMAND_BUILD; i < COUNT_OF(destinations); i++) {
        const char *given = *destinations[i];
        struct stat file;
        if (!given || is_callers_own(given) ||
            stat(path_join(&job->arena, job->request.directory, given), &file) != 0 || !S_ISREG(file.st_mode) ||
            !sources_include(sources, &file))
            continue;
        JOB_REPORT(job, DIAG_OUTPUT_IS_SOURCE, "will not write to `%s`, which is a source file", given);
        *destinations[i] = NULL;
    }
}
