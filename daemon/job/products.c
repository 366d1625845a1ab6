#include "daemon/job/products.h"

#include "daemon/job/libraries.h"
#include "daemon/job/path.h"
#include "daemon/project/clean.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <errno.h>
#include <fcntl.h>

bool products_find_script(Job *job, const char *output, const char **script) {
    const char *given = job->line.linker_script;
    if (!given) return true;
    const CompilerRequest *request = &job->plan->request;
    if (request->kind != TARGET_FIRMWARE || !platform_is_bare(request->platform)) {
        JOB_REPORT(job, DIAG_USAGE,
                   "`--linker-script` is for firmware on a `baremetal` platform, and this is a %s for %s",
                   target_kind_name(request->kind), request->platform->name);
        return false;
    }
    *script = path_join(&job->arena, job->request.directory, given);
    if (!libraries_check_file(job, given, *script, output)) return false;
    // The linker would put the section anywhere, and the image would never start.
    Text text = {0};
    if (disk_read_file(AT_FDCWD, *script, &job->arena, &text) == 0 &&
        !memmem(text.bytes, text.size, ".vectors", strlen(".vectors")) &&
        !memmem(text.bytes, text.size, "INCLUDE", strlen("INCLUDE"))) {
        JOB_REPORT(job, DIAG_LINK_FAILED, "the linker script `%s` does not place the section `.vectors`", given);
        JOB_HELP(job, "put `KEEP(*(.vectors))` first, at the address where the processor starts");
        return false;
    }
    return true;
}

const char *products_header_path(Job *job, const char *output) {
    Text stem = text_of(output);
    if (text_ends_with(stem, TEXT(".a"))) stem.size -= strlen(".a");
    const char *path = text_format(&job->arena, "%.*s.h", TEXT_ARG(stem)).bytes;
    Text existing = {0};
    int error = disk_read_file(AT_FDCWD, path, &job->arena, &existing);
    if (error == ENOENT || (!error && text_starts_with(existing, TEXT(LIBRARY_HEADER_MARK))))
        return job->line.output || job->is_action || clean_remember(job, path) ? path : NULL;
    JOB_REPORT(job, DIAG_OUTPUT_IS_SOURCE, "will not write the header to `%s`, which secc did not write",
               files_shown(job, path));
    JOB_HELP(job, "remove it, or choose another name for the archive with `-o`");
    return NULL;
}

void products_write_header(Job *job, const char *path, Text header) {
    Text existing = {0};
    if (disk_read_file(AT_FDCWD, path, &job->arena, &existing) != 0 || !text_equal(existing, header))
        files_replace(job, path, header);
}
