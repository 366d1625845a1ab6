#include "daemon/job/input.h"

#include "core/base/nearest.h"
#include "daemon/job/path.h"
#include "daemon/project/init.h"
#include "daemon/workspace/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *input_nearest_project(Arena *arena, const char *directory) {
    struct stat status;
    while (lstat(path_join(arena, directory, MANIFEST_PATH), &status) != 0) {
        if (strcmp(directory, "/") == 0) return NULL;
        directory = path_parent(arena, directory);
    }
    return directory;
}

static bool is_outermost(Job *job, const char *project) {
    Arena *arena = &job->arena;
    const char *outer = strcmp(project, "/") == 0 ? NULL : input_nearest_project(arena, path_parent(arena, project));
    if (!outer) return true;
    JOB_REPORT(job, DIAG_PROJECT_TREE, "`%s" MANIFEST_PATH "` is a second manifest, below `%s" MANIFEST_PATH "`",
               path_prefix(arena, job->request.directory, project).bytes,
               path_prefix(arena, job->request.directory, outer).bytes);
    JOB_HELP(job, "a project cannot hold another; move one of them, or make the inner one a target of the outer");
    return false;
}

// `directory` is where the input is, and a file's path is so far only its name.
static bool add_input(Job *job, const char *directory, PlanInput input) {
    Arena *arena = &job->arena;
    const char *project = input_nearest_project(arena, directory);
    if (project && !is_outermost(job, project)) return false;
    const char *root = project ? project : directory;
    input.path = text_format(arena, "%s%.*s", path_prefix(arena, root, directory).bytes, TEXT_ARG(input.path));
    if (text_ends_with(input.path, TEXT("/")))
        input.path = text_copy(arena, (Text){input.path.bytes, input.path.size - 1});

    size_t index = 0;
    while (index < job->groups.count && strcmp(job->groups.items[index].root, root) != 0) index++;
    if (index == job->groups.count) ARRAY_PUSH(arena, &job->groups, (InputGroup){.root = root, .in_project = project});
    ARRAY_PUSH(arena, &job->groups.items[index].inputs, input);
    return true;
}

static void suggest_neighbour(Job *job, const char *input, const char *path) {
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
    JOB_HELP(job, "did you mean `%.*s%s`?", (int)(basename(input) - input), input, nearest.best.bytes);
}

static bool report_unreadable(Job *job, const char *input, const char *path) {
    int error = errno;
    JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s", input, strerror(error));
    if (error == ENOENT) suggest_neighbour(job, input, path);
    return false;
}

static bool check_file(Job *job, const char *input, const struct stat *status) {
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

// Links below `--root` are not followed: a build tool may lay out its sources as links to anywhere.
static bool resolve_below_root(Job *job, const char *word) {
    Arena *arena = &job->arena;
    char real[PATH_MAX];
    const char *root = path_join(arena, job->request.directory, job->line.root);
    if (!realpath(root, real)) return report_unreadable(job, job->line.root, root);
    const char *path = path_join(arena, real, word);
    const char *delimited = text_format(arena, "/%s/", word).bytes;
    bool is_root = strcmp(word, ".") == 0;
    if (!is_root && (strstr(delimited, "//") || strstr(delimited, "/./") || strstr(delimited, "/../"))) {
        JOB_REPORT(job, DIAG_USAGE, "with `--root`, an input is spelled as an import is, and `%s` is not", word);
        JOB_HELP(job, "give its path from the root, with no `.`, `..` or empty component");
        return false;
    }
    struct stat status;
    if (stat(path, &status) != 0) return report_unreadable(job, word, path);
    bool is_file = !S_ISDIR(status.st_mode);
    if (is_file && !check_file(job, word, &status)) return false;
    ARRAY_PUSH(arena, &job->groups, (InputGroup){.root = text_copy(arena, text_of(real)).bytes});
    ARRAY_PUSH(arena, &job->groups.items->inputs, (PlanInput){TEXT(""), true, is_file, text_of(is_root ? "" : word)});
    return true;
}

static bool resolve_word(Job *job, const char *word) {
    Arena *arena = &job->arena;
    const char *here = job->request.directory;
    const char *path = path_join(arena, here, word);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_directory = exists && S_ISDIR(status.st_mode);
    // Only the manifest can say whether such a word names a target, which then comes before a directory.
    const char *project = manifest_is_name(text_of(word)) ? input_nearest_project(arena, here) : NULL;
    if (project && !is_directory) return add_input(job, here, (PlanInput){.name = text_of(word)});
    if (access(path, R_OK) != 0 || !exists) return report_unreadable(job, word, path);
    if (!is_directory && !check_file(job, word, &status)) return false;

    // A file that is itself a link belongs to the directory that holds the link.
    char real[PATH_MAX];
    if (!realpath(is_directory ? path : path_parent(arena, path), real)) return report_unreadable(job, word, path);
    PlanInput input = {project ? text_of(word) : TEXT(""), true, !is_directory,
                       is_directory ? TEXT("") : text_of(basename(path))};
    return add_input(job, text_copy(arena, text_of(real)).bytes, input);
}

// The real path of a directory whose last components need not exist yet.
static const char *future_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real)) return text_copy(arena, text_of(real)).bytes;
    const char *parent = future_path(arena, path_parent(arena, path));
    const char *name = basename(path);
    if (strcmp(name, "..") == 0) return path_parent(arena, parent);
    return !*name || strcmp(name, ".") == 0 ? parent : path_join(arena, parent, name);
}

static bool resolve_inputs(Job *job) {
    const CommandLine *line = &job->line;
    const char *here = job->request.directory;
    if (line->root && line->inputs.count > 1) {
        JOB_REPORT(job, DIAG_USAGE, "`--root` takes one input");
        return false;
    }
    if (line->root) return resolve_below_root(job, line->input ? line->input : ".");
    if (line->command == COMMAND_INIT)
        here = future_path(&job->arena, path_join(&job->arena, here, init_directory(line)));
    if (line->given[OPTION_STDIN]) return add_input(job, here, (PlanInput){.has_path = true, .path = TEXT("")});
    bool tends = command_info(line->command)->traits & TRAIT_TENDS;
    bool asks_history = line->command == COMMAND_WHY && !line->expression;
    if (tends || (!line->input && (asks_history || input_nearest_project(&job->arena, here))))
        return add_input(job, here, (PlanInput){0});
    bool is_named = line->input;
    FOR_EACH (word, line->inputs) is_named &= **word != '\0';
    if (!is_named) {
        JOB_REPORT(job, DIAG_USAGE, "`secc %s` needs an input%s", command_info(line->command)->name,
                   line->expression ? " and an expression" : "");
        JOB_HELP(job, "name a .sec file or a directory of them, or make a project with `secc init`");
        return false;
    }
    bool are_resolved = true;
    FOR_EACH (word, line->inputs) are_resolved &= resolve_word(job, *word);
    return are_resolved;
}

bool input_resolve(Job *job) {
    if (!resolve_inputs(job)) return false;
    job->root = job_group(job)->root;
    return true;
}
