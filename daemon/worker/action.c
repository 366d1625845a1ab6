#include "daemon/worker/action.h"

#include "core/base/invariant.h"
#include "core/wire/argument_files.h"
#include "core/wire/help.h"
#include "daemon/job/input.h"
#include "daemon/job/path.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int read_argument_file(void *context, const char *path, Arena *arena, Text *contents) {
    const Job *job = context;
    return disk_read_file(AT_FDCWD, path_join(arena, job->request.directory, path), arena, contents);
}

static void enter_sandbox(Job *job, Text sandbox) {
    char real[PATH_MAX];
    const char *path = sandbox.size ? sandbox.bytes : ".";
    if (memchr(sandbox.bytes, '\0', sandbox.size)) {
        JOB_REPORT(job, DIAG_USAGE, "the sandbox's path holds a NUL");
    } else if (realpath(path, real)) {
        job->request.directory = text_copy(&job->arena, text_of(real)).bytes;
    } else {
        JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot enter the sandbox `%s`: %s", path, strerror(errno));
    }
}

static void read_arguments(Job *job, Words startup_arguments, const WorkRequest *request) {
    Arena *arena = &job->arena;
    Array(Word) words = {0};
    FOR_EACH (word, startup_arguments) ARRAY_PUSH(arena, &words, *word);
    FOR_EACH (argument, request->arguments) {
        if (strlen(argument->bytes) != argument->size) {
            JOB_REPORT(job, DIAG_USAGE, "the argument that starts with `%s` holds a NUL", argument->bytes);
            return;
        }
        ARRAY_PUSH(arena, &words, text_copy(arena, *argument).bytes);
    }
    job->request.arguments = argument_files_expand(arena, (Words){words.items, words.count},
                                                   (ArgumentReader){read_argument_file, job}, &job->diagnostics);
    if (!job->diagnostics.count) job->line = command_line_parse(arena, job->request.arguments, &job->diagnostics);
}

// False if no workspace is needed.
static bool route(Job *job) {
    const CommandLine *line = &job->line;
    TextBuffer help = {.arena = &job->arena};
    if (help_answer(&help, line, &job->diagnostics)) {
        frame_append(&job->reply, FRAME_OUTPUT, text_finish(&help));
        return false;
    }
    bool compiles = command_info(line->command)->traits & TRAIT_COMPILES && !command_line_runs(line) && !line->watches;
    if (compiles || (line->given[OPTION_CHECK] && !line->given[OPTION_STDIN])) return input_resolve(job);
    JOB_REPORT(job, DIAG_USAGE, "a worker only compiles, so it does not serve `secc %s`",
               command_info(line->watches ? COMMAND_WATCH : line->command)->name);
    if (line->command == COMMAND_TEST) JOB_HELP(job, "`secc build --tests` makes a program that runs the tests");
    if (line->command == COMMAND_FMT) JOB_HELP(job, "it does serve `secc fmt --check`, for files");
    return false;
}

Job *action_begin(const WorkerSettings *settings, const WorkRequest *request) {
    Job *job = job_create_empty(settings->build);
    job->is_action = true;
    job->request = (Request){.directory = "/",
                             .library = settings->library,
                             .run_directory = "",
                             .cache_directory = "",
                             .umask = settings->umask};
    enter_sandbox(job, request->sandbox);
    if (!job->diagnostics.count) read_arguments(job, settings->startup_arguments, request);
    job->line.no_daemon = true; // so that its outputs are those of a fresh process
    if (job->diagnostics.count || !route(job)) job_conclude(job);
    return job;
}

// All requests would wait with it for a pipe's reader, so it does not block.
static bool write_in_place(const char *path, Text contents) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, DEFFILEMODE);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file) return false;
    bool is_written = !contents.size || fwrite(contents.bytes, contents.size, 1, file) == 1;
    return fclose(file) == 0 && is_written;
}

// As with secc, a result or a depfile that is a regular file is replaced in one step.
static void write_file(Job *job, const char *given, TextBuffer *parts, FrameKind kind, TextBuffer *standard_output) {
    Text contents = text_finish(&parts[kind]);
    if (!given || strcmp(given, "-") == 0) {
        text_append(standard_output, contents);
        return;
    }
    const char *path = path_join(&job->arena, job->request.directory, given);
    char real[PATH_MAX];
    struct stat existing;
    if (realpath(path, real) && command_line_names_source(real)) {
        JOB_REPORT(job, DIAG_OUTPUT_IS_SOURCE, "will not write to `%s`, which is a source file", given);
    } else if ((kind == FRAME_RESULT || kind == FRAME_DEPFILE) &&
               (lstat(path, &existing) != 0 || S_ISREG(existing.st_mode))) {
        files_replace(job, path, contents);
    } else if (!write_in_place(path, contents)) {
        JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "cannot write `%s`: %s", given, strerror(errno));
    }
}

WorkResponse action_finish(Job *job) {
    TextBuffer parts[FRAME_KIND_COUNT];
    for (size_t i = 0; i < COUNT_OF(parts); i++) parts[i] = (TextBuffer){.arena = &job->arena};
    Text reply = text_finish(&job->reply);
    for (Frame frame; frame_take(&reply, &frame) == FRAME_COMPLETE;) text_append(&parts[frame.kind], frame.payload);
    INVARIANT(parts[FRAME_EXIT].size == 1);
    int status = (uint8_t)parts[FRAME_EXIT].bytes[0];

    const CommandLine *line = &job->line;
    TextBuffer output = {.arena = &job->arena};
    job->diagnostics = (Diagnostics){0}; // the job's own are printed already
    if (!status && line->command != COMMAND_BUILD) write_file(job, line->output, parts, FRAME_RESULT, &output);
    if (!status && !job->diagnostics.count && line->depfile)
        write_file(job, line->depfile, parts, FRAME_DEPFILE, &output);
    text_append(&output, text_finish(&parts[FRAME_OUTPUT]));
    if (line->trace_file) write_file(job, line->trace_file, parts, FRAME_TRACE, &output);
    if (line->stats_file) write_file(job, line->stats_file, parts, FRAME_STATS, &output);

    // As with secc, JSON diagnostics are one document, so there a failure to write stands in for the job's report.
    if (!job->diagnostics.count || !line->json_diagnostics) text_append(&output, text_finish(&parts[FRAME_ERRORS]));
    if (job->diagnostics.count) {
        command_line_print_diagnostics(&output, line, &job->diagnostics, (DiagnosticStyle){0});
        status = diagnostics_exit_status(&job->diagnostics);
    }
    return (WorkResponse){.exit_code = status, .output = text_finish(&output)};
}
