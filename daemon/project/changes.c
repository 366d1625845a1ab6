#include "daemon/project/changes.h"

#include "daemon/job/path.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <stdio.h>

static void report_conflict(Job *job, const char *path, const char *why) {
    JOB_REPORT(job, DIAG_INIT_CONFLICT, "`%s` exists, and %s", files_shown(job, path), why);
    JOB_HELP(job, "nothing was changed; `secc init` never overwrites");
}

void changes_refuse(Changes *changes, const char *path, const char *why) {
    report_conflict(changes->job, path_join(&changes->job->arena, changes->job->root, path), why);
}

static void add_directory(Changes *changes, const char *path) {
    Job *job = changes->job;
    struct stat status;
    if (lstat(path, &status) == 0) {
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) report_conflict(job, path, "is not a directory");
        return;
    }
    FOR_EACH (change, changes->list) {
        if (strcmp(change->path, path) == 0) return;
    }
    add_directory(changes, path_parent(&job->arena, path));
    ARRAY_PUSH(&job->arena, &changes->list, (Change){.kind = CHANGE_DIRECTORY, .path = path});
}

void changes_add_directory(Changes *changes, const char *path) {
    add_directory(changes, path_join(&changes->job->arena, changes->job->root, path));
}

void changes_add_file(Changes *changes, const char *path, Text contents) {
    Job *job = changes->job;
    path = path_join(&job->arena, job->root, path);
    struct stat status;
    Text present;
    if (lstat(path, &status) != 0) {
        add_directory(changes, path_parent(&job->arena, path));
        ARRAY_PUSH(&job->arena, &changes->list, (Change){.kind = CHANGE_NEW_FILE, .path = path, .contents = contents});
    } else if (disk_read_file(AT_FDCWD, path, &job->arena, &present) || !text_equal(present, contents)) {
        report_conflict(job, path, "holds something else");
    }
}

void changes_extend_file(Changes *changes, const char *path, Text former, Text addition) {
    Arena *arena = &changes->job->arena;
    bool uses_crlf = memmem(former.bytes, former.size, "\r\n", 2);
    TextBuffer contents = {.arena = arena};
    text_append(&contents, former);
    if (!text_ends_with(former, TEXT("\n"))) addition = text_format(arena, "\n%s", addition.bytes);
    for (size_t i = 0; i < addition.size; i++) {
        text_append(&contents, uses_crlf && addition.bytes[i] == '\n' ? TEXT("\r\n") : (Text){addition.bytes + i, 1});
    }
    path = path_join(arena, changes->job->root, path);
    ARRAY_PUSH(arena, &changes->list, (Change){CHANGE_EXTENDED_FILE, path, text_finish(&contents), former});
}

static bool make(Job *job, const Change *change) {
    return change->kind == CHANGE_DIRECTORY ? files_make_directory(job, change->path)
                                            : files_replace(job, change->path, change->contents);
}

static void take_back(Job *job, const Change *change) {
    if (change->kind == CHANGE_EXTENDED_FILE) {
        files_replace(job, change->path, change->former);
    } else {
        remove(change->path);
    }
}

void changes_apply(Changes *changes, bool is_dry_run) {
    Job *job = changes->job;
    diagnostics_sort(&job->diagnostics);
    if (job->diagnostics.count) return;
    for (size_t made = 0; !is_dry_run && made < changes->list.count; made++) {
        if (make(job, &changes->list.items[made])) continue;
        while (made--) take_back(job, &changes->list.items[made]);
        return;
    }
    TextBuffer report = {.arena = &job->arena};
    FOR_EACH (change, changes->list) {
        bool extends = change->kind == CHANGE_EXTENDED_FILE;
        const char *verb =
            is_dry_run ? (extends ? "would extend" : "would create") : (extends ? "extended" : "created");
        text_appendf(&report, "%s %s%s\n", verb, files_shown(job, change->path),
                     change->kind == CHANGE_DIRECTORY ? "/" : "");
    }
    frame_append(&job->reply, FRAME_RESULT, text_finish(&report));
}
