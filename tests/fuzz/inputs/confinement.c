#include "confinement.h"

#include "target.h"

#include "daemon/editor/editor.h"
#include "daemon/editor/spaces.h"
#include "daemon/editor/uri.h"
#include "daemon/job/path.h"
#include "daemon/project/init.h"

#include <unistd.h>

// NULL if the text names no file.
static const char *confined_uri(Arena *arena, const char *text) {
    const char *path = uri_to_path(arena, text);
    if (!path) return NULL;
    return uri_from_path(arena, text_format(arena, SCRATCH_ROOT "%s", strstr(path, "..") ? "/" : path).bytes);
}

// A session that is resumed has files as keys.
static void confine_members(Arena *arena, json_t *object) {
    json_t *members = json_copy(object);
    json_object_clear(object);
    const char *key;
    json_t *member;
    json_object_foreach(members, key, member) {
        const char *uri = confined_uri(arena, key);
        confine_message(arena, member);
        if (strcmp(key, "processId") != 0) json_object_set(object, uri ? uri : key, member);
    }
    json_decref(members);
}

void confine_message(Arena *arena, json_t *message) {
    const char *uri = confined_uri(arena, json_text(message).bytes);
    if (uri) json_string_set(message, uri);
    if (json_is_object(message)) confine_members(arena, message);
    for (size_t i = 0; i < json_array_size(message); i++) confine_message(arena, json_array_get(message, i));
}

SourceHost unguarded_host(Sources *sources) __asm__("__real_sources_host");

const char *nearest_project_within(Arena *arena, const char *directory) {
    for (; spaces_relative(SCRATCH_ROOT, directory); directory = path_parent(arena, directory)) {
        if (access(path_join(arena, directory, MANIFEST_PATH), F_OK) == 0) return directory;
    }
    return NULL;
}

static int read_file(void *sources, SourcePath path, Arena *arena, Text *contents) {
    target_require_below_root(arena, path.path);
    return unguarded_host(sources).read_file(sources, path, arena, contents);
}

static int list_directory(void *sources, SourcePath path, Arena *arena, SourceEntries *entries) {
    target_require_below_root(arena, path.path);
    return unguarded_host(sources).list_directory(sources, path, arena, entries);
}

SourceHost guarded_host(Sources *sources) {
    return (SourceHost){sources, read_file, list_directory};
}
