#include "daemon/job/depfile.h"

#include "daemon/job/libraries.h"
#include "daemon/job/path.h"
#include "daemon/project/files.h"

#include <limits.h>
#include <stdlib.h>

typedef Array(const char *) Paths;

static void append_escaped(Job *job, TextBuffer *out, const char *path) {
    if (strpbrk(path, "\n\r\t\\;") && !diagnostics_exit_status(&job->diagnostics))
        JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "Make's syntax cannot name `%s`, so no depfile can be written", path);
    for (; *path; path++) {
        if (strchr(" #:", *path)) text_append(out, TEXT("\\"));
        if (*path == '$') text_append(out, TEXT("$"));
        text_append(out, (Text){path, 1});
    }
}

static bool is_written_in(Job *job, const char *given, const char *directory) {
    char real[PATH_MAX];
    return given && realpath(path_parent(&job->arena, path_join(&job->arena, job->request.directory, given)), real) &&
           strcmp(real, directory) == 0;
}

// A module's directory changes when it gains a file. One that gains the output would always seem newer than that.
static void add_sources(Job *job, const CompilerAnswer *answer, Paths *paths) {
    Arena *arena = &job->arena;
    FOR_EACH (source, answer->sources) {
        const char *path = source->path.path.size ? path_join(arena, job->root, source->path.path.bytes) : job->root;
        if (source->is_directory &&
            (is_written_in(job, job->line.output, path) || is_written_in(job, job->line.depfile, path)))
            continue;
        ARRAY_PUSH(arena, paths, strcmp(path, job->request.directory) == 0 ? "." : files_shown(job, path));
    }
}

void depfile_reply(Job *job, const CompilerAnswer *answer) {
    Arena *arena = &job->arena;
    const CommandLine *line = &job->line;
    Paths paths = {0};
    add_sources(job, answer, &paths);
    if (job_group(job)->in_project)
        ARRAY_PUSH(arena, &paths, files_shown(job, path_join(arena, job->root, MANIFEST_PATH)));
    FOR_EACH (word, line->libraries) {
        if (libraries_is_path(*word)) ARRAY_PUSH(arena, &paths, *word);
    }
    FOR_EACH (word, job->plan->link) {
        if (libraries_is_path(word->bytes))
            ARRAY_PUSH(arena, &paths, files_shown(job, path_join(arena, job->root, word->bytes)));
    }
    if (line->linker_script) ARRAY_PUSH(arena, &paths, line->linker_script);
    FOR_EACH (word, line->part_files) ARRAY_PUSH(arena, &paths, *word);

    TextBuffer rules = {.arena = arena};
    const char *target = line->output ? line->output : line->depfile;
    append_escaped(job, &rules, job->output && !line->output ? files_shown(job, job->output) : target);
    text_append(&rules, TEXT(":"));
    FOR_EACH (path, paths) {
        text_append(&rules, TEXT(" \\\n  "));
        append_escaped(job, &rules, *path);
    }
    text_append(&rules, TEXT("\n"));
    // With a rule of its own, a file that was deleted makes Make build again, and not give up.
    FOR_EACH (path, paths) {
        append_escaped(job, &rules, *path);
        text_append(&rules, TEXT(":\n"));
    }
    frame_append(&job->reply, FRAME_DEPFILE, text_finish(&rules));
}
