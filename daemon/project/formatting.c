#include "daemon/project/formatting.h"

#include "core/base/order.h"
#include "daemon/job/path.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>

typedef Array(Text) Names;

// False after reporting why it cannot.
static bool format_text(Job *job, Text path, Text source, FormatStyle style, Text *text) {
    Formatted formatted = format_source(&job->arena, path, source, style);
    FOR_EACH (diagnostic, formatted.diagnostics) ARRAY_PUSH(&job->arena, &job->diagnostics, *diagnostic);
    *text = formatted.text;
    if (formatted.diagnostics.count || !job->line.given[OPTION_CHECK] || text_equal(*text, source))
        return !formatted.diagnostics.count;
    Place place = formatted.original;
    while (place.start < source.size && place.start < text->size &&
           source.bytes[place.start] == text->bytes[place.start])
        place.start++;
    while (place.start && place.start < source.size && text_is_continuation(source.bytes[place.start])) place.start--;
    place.end = place.start;
    bool lacks_break = place.start == source.size;
    Diagnostic difference = {DIAG_NOT_FORMATTED,
                             lacks_break ? TEXT("this file does not end with a line break")
                                         : TEXT("this file is not formatted, from here on"),
                             .place = place};
    ARRAY_PUSH(&job->arena, &job->diagnostics, difference);
    return false;
}

static void report_unreadable(Job *job, const char *path, int error) {
    JOB_REPORT(job, DIAG_UNREADABLE_FILE, "cannot read `%s`: %s", files_shown(job, path), strerror(error));
}

static void format_file(Job *job, Text name, FormatStyle style) {
    const char *path = path_join(&job->arena, job->root, name.bytes);
    Text source;
    Text text;
    int error = disk_read_file(AT_FDCWD, path, &job->arena, &source);
    if (error) {
        report_unreadable(job, path, error);
    } else if (format_text(job, name, source, style, &text) && !text_equal(text, source)) {
        files_replace(job, path, text);
    }
}

// A link to a directory is not followed: it may lead out of the tree, or round in a circle.
static void list_tree(Job *job, Text name, Names *names) {
    const char *path = path_join(&job->arena, job->root, name.size ? name.bytes : ".");
    SourceEntries entries = {0};
    bool has_links;
    int error = disk_list_directory(AT_FDCWD, path, &job->arena, &entries, &has_links);
    if (error) report_unreadable(job, path, error);
    FOR_EACH (entry, entries) {
        if (entry->name.bytes[0] == '.' || job->cancelled) continue;
        Text inner = text_format(&job->arena, "%.*s%s%s", TEXT_ARG(name), name.size ? "/" : "", entry->name.bytes);
        struct stat status;
        if (!entry->is_directory) {
            if (text_ends_with(inner, TEXT(".sec"))) ARRAY_PUSH(&job->arena, names, inner);
        } else if (lstat(path_join(&job->arena, job->root, inner.bytes), &status) == 0 && S_ISDIR(status.st_mode)) {
            list_tree(job, inner, names);
        }
    }
}

void formatting_run(Job *job, FormatStyle style) {
    if (job->line.indentation_width) style.indentation_width = job->line.indentation_width;
    Text text;
    if (job->line.given[OPTION_STDIN]) {
        if (format_text(job, TEXT("<stdin>"), job->request.input, style, &text) && !job->line.given[OPTION_CHECK])
            frame_append(&job->reply, FRAME_RESULT, text);
        return;
    }
    Names names = {0};
    FOR_EACH (input, job_group(job)->inputs) {
        if (input->name.size && !input->has_path) {
            JOB_REPORT(job, DIAG_UNREADABLE_FILE, "`%s` is no file or directory", input->name.bytes);
        } else if (input->is_file) {
            ARRAY_PUSH(&job->arena, &names, input->path);
        } else {
            list_tree(job, input->path, &names);
        }
    }
    ORDER_DISTINCT(&names, order_texts);
    FOR_EACH (name, names) {
        if (!job->cancelled) format_file(job, *name, style);
    }
}
