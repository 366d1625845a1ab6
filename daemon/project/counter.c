#include "daemon/project/counter.h"

#include "daemon/job/path.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <inttypes.h>

bool counter_is_needed(const ProjectPlans *plans) {
    FOR_EACH (plan, plans->plans) {
        if (plan->counter.is_enabled) return true;
    }
    return false;
}

// False if the field is no longer what the build read.
static bool advance(Arena *arena, const BuildCounter *counter, Text *manifest) {
    TomlDocument document = toml_parse(arena, *manifest);
    const TomlValue *owner = &document.root;
    if (counter->target.size) owner = toml_entry(toml_get(owner, "target"), counter->target);
    const TomlValue *field = toml_get(toml_get(owner, "version"), "build");
    if (field->kind != TOML_INTEGER || field->integer != counter->stored) return false;
    Text rest = {manifest->bytes + field->range.end, manifest->size - field->range.end};
    *manifest = text_format(arena, "%.*s%" PRId64 "%.*s", (int)field->range.start, manifest->bytes, counter->stored + 1,
                            TEXT_ARG(rest));
    return true;
}

static bool is_first_to_use(const ProjectPlans *plans, const ProjectPlan *plan) {
    for (const ProjectPlan *earlier = plans->plans.items; earlier < plan; earlier++) {
        if (earlier->counter.is_enabled && text_equal(earlier->counter.target, plan->counter.target)) return false;
    }
    return plan->counter.is_enabled;
}

void counter_advance(Job *job, const ProjectPlans *plans) {
    const char *path = path_join(&job->arena, job->root, MANIFEST_PATH);
    Text manifest = {0};
    bool is_intact = disk_read_file(AT_FDCWD, path, &job->arena, &manifest) == 0;
    FOR_EACH (plan, plans->plans) {
        if (is_intact && is_first_to_use(plans, plan)) is_intact = advance(&job->arena, &plan->counter, &manifest);
    }
    if (is_intact) {
        files_replace(job, path, manifest);
        return;
    }
    JOB_REPORT(job, DIAG_BUILD_COUNTER, "the build number in `%s` was edited during the build", files_shown(job, path));
    JOB_HELP(job, "the manifest was left as it is; build again, so that the outputs agree with it");
}
