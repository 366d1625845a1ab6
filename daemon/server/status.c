#include "daemon/server/status.h"

#include "core/diagnostics/glyph.h"
#include "core/diagnostics/json.h"
#include "daemon/cache/folders.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    const char *target;
    const char *safety;
} Plan;

typedef Array(Plan) Plans;

static Plans plans_of(Arena *arena, const Tenant *tenant) {
    Plans plans = {0};
    for (size_t i = 0; platform_at(i); i++) {
        if (tenant->plans[false] >> i & 1) ARRAY_PUSH(arena, &plans, (Plan){platform_at(i)->name, "checked"});
        if (tenant->plans[true] >> i & 1) ARRAY_PUSH(arena, &plans, (Plan){platform_at(i)->name, "unchecked"});
    }
    return plans;
}

static size_t resident_bytes(void) {
    size_t bytes = 0;
    uv_resident_set_memory(&bytes);
    return bytes;
}

static json_t *encode_workspace(Arena *arena, const Tenant *tenant) {
    json_t *encoded = json_array();
    Plans plans = plans_of(arena, tenant);
    FOR_EACH (plan, plans) {
        json_array_append_new(encoded, json_pack("{ssss}", "target", plan->target, "safety", plan->safety));
    }
    return json_pack("{so sI sI sI so}", "root", json_from_text(text_of(tenant->root)), "bytes",
                     (json_int_t)workspace_bytes_held(tenant->workspace), "requests", (json_int_t)tenant->requests,
                     "in_flight", (json_int_t)tenant->jobs, "plans", encoded);
}

static void print_json(TextBuffer *out, const Pool *pool, const char *socket, const char *cache) {
    json_t *workspaces = json_array();
    const Tenant *tenant;
    TAILQ_FOREACH (tenant, &pool->tenants, link)
        json_array_append_new(workspaces, encode_workspace(out->arena, tenant));
    json_print_and_release(
        out, json_pack("{si ss so sI sI so sI so}", "pid", getpid(), "version", SECD_VERSION, "socket",
                       json_from_text(text_of(socket)), "rss_bytes", (json_int_t)resident_bytes(), "cache_bytes",
                       (json_int_t)lower_bytes_held(pool->backend), "disk_cache", json_from_text(text_of(cache)),
                       "disk_cache_bytes", (json_int_t)folders_size(cache), "workspaces", workspaces));
}

static double mebibytes(uint64_t bytes) {
    return (double)bytes / (1 << 20);
}

static void print_workspace(TextBuffer *out, const Tenant *tenant) {
    text_append(out, TEXT("\nworkspace  "));
    glyph_print_all(out, text_of(tenant->root));
    text_appendf(out, "\n  memory   %.1f MiB\n  requests %" PRIu64 " (%zu in flight)\n",
                 mebibytes(workspace_bytes_held(tenant->workspace)), tenant->requests, tenant->jobs);
    Plans plans = plans_of(out->arena, tenant);
    FOR_EACH (plan, plans) text_appendf(out, "  plan     %s, %s\n", plan->target, plan->safety);
}

static void print_human(TextBuffer *out, const Pool *pool, const char *socket, const char *cache) {
    text_appendf(out, "secd " SECD_VERSION "\npid        %d\nsocket     ", getpid());
    glyph_print_all(out, text_of(socket));
    text_appendf(out, "\nresident   %.1f MiB\ncache      %.1f MiB of object code\n", mebibytes(resident_bytes()),
                 mebibytes(lower_bytes_held(pool->backend)));
    text_appendf(out, "disk cache %.1f MiB in ", mebibytes(folders_size(cache)));
    glyph_print_all(out, text_of(cache));
    text_append(out, TEXT("\n"));
    const Tenant *tenant;
    TAILQ_FOREACH (tenant, &pool->tenants, link) print_workspace(out, tenant);
}

void status_print(TextBuffer *out, const Pool *pool, const char *socket, const char *cache, bool json) {
    (json ? print_json : print_human)(out, pool, socket, cache);
}
