#include "daemon/editor/spaces.h"

#include "daemon/editor/documents.h"
#include "daemon/editor/uri.h"
#include "daemon/job/path.h"

#include <stdlib.h>

const char *spaces_relative(const char *root, const char *path) {
    size_t size = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(path, root, size) != 0 || (path[size] && path[size] != '/')) return NULL;
    return path + size + (path[size] == '/');
}

static const char *absolute(const Space *space, Arena *arena, SourcePath path) {
    const char *root = path.in_library ? space->editor->library : space->root;
    return path.path.size ? path_join(arena, root, text_copy(arena, path.path).bytes) : root;
}

static int read_file(void *context, SourcePath path, Arena *arena, Text *contents) {
    Space *space = context;
    const Document *document = documents_at(space->editor, absolute(space, arena, path));
    SourceHost disk = sources_host(space->sources);
    if (!document) return disk.read_file(disk.context, path, arena, contents);
    *contents = text_copy(arena, document_text(document));
    return 0;
}

// Keeps the entries sorted.
static void add_entry(Arena *arena, SourceEntries *entries, SourceEntry entry) {
    size_t index = 0;
    while (index < entries->count && text_compare(entries->items[index].name, entry.name) < 0) index++;
    if (index < entries->count && text_equal(entries->items[index].name, entry.name)) return;
    ARRAY_PUSH(arena, entries, entry);
    memmove(entries->items + index + 1, entries->items + index, (entries->count - index - 1) * sizeof entry);
    entries->items[index] = entry;
}

// A document that has never been saved is a file all the same.
static int list_directory(void *context, SourcePath path, Arena *arena, SourceEntries *entries) {
    Space *space = context;
    SourceHost disk = sources_host(space->sources);
    int error = disk.list_directory(disk.context, path, arena, entries);
    const char *directory = absolute(space, arena, path);
    const Document *document;
    LIST_FOREACH (document, &space->editor->documents, link) {
        const char *rest = spaces_relative(directory, document->path);
        if (!rest || !*rest) continue;
        size_t size = strcspn(rest, "/");
        add_entry(arena, entries, (SourceEntry){text_copy(arena, (Text){rest, size}), rest[size] != '\0'});
        error = 0;
    }
    return error;
}

Space *spaces_open(Editor *editor, const char *root) {
    Space *space;
    LIST_FOREACH (space, &editor->spaces, link) {
        if (strcmp(space->root, root) == 0) break;
    }
    if (!space) {
        space = heap_alloc(sizeof *space);
        *space = (Space){
            .editor = editor, .root = strdup(root), .spelled_root = strdup(root), .sources = sources_create(true)};
        space->db = compiler_create((SourceHost){space, read_file, list_directory});
        LIST_INSERT_HEAD(&editor->spaces, space, link);
    }
    if (!space->is_open) sources_begin(space->sources, space->db, root[0] == '/' ? root : "", editor->library);
    space->is_open = space->is_wanted = true;
    return space;
}

static void drop(Space *space) {
    LIST_REMOVE(space, link);
    if (space->is_open) sources_end(space->sources);
    compiler_destroy(space->db);
    sources_destroy(space->sources);
    free(space->root);
    free(space->spelled_root);
    free(space);
}

static void drop_where(Editor *editor, bool (*is_dropped)(Space *)) {
    for (Space *space = LIST_FIRST(&editor->spaces), *next; space; space = next) {
        next = LIST_NEXT(space, link);
        if (!is_dropped || is_dropped(space)) drop(space);
    }
}

static bool close_and_judge(Space *space) {
    if (space->is_open) sources_end(space->sources);
    space->is_open = false;
    return space->is_broken || compiler_is_mostly_garbage(space->db);
}

static bool has_lapsed(Space *space) {
    bool was_wanted = space->is_wanted;
    space->is_wanted = false;
    return !was_wanted;
}

void spaces_close(Editor *editor) {
    drop_where(editor, close_and_judge);
}

void spaces_drop_unwanted(Editor *editor) {
    drop_where(editor, has_lapsed);
}

void spaces_drop_all(Editor *editor) {
    drop_where(editor, NULL);
}

// Opening or closing it changes the listings above it too, as it may be all that puts it, or its directory, in them.

static void invalidate_under(Space *space, const char *root, const char *path, bool in_library, bool only_text) {
    const char *rest = spaces_relative(root, path);
    if (!rest) return;
    if (!only_text) compiler_invalidate(space->db, (SourcePath){TEXT(""), in_library});
    for (size_t size = 1; size <= strlen(rest); size++) {
        if (!rest[size] || (rest[size] == '/' && !only_text))
            compiler_invalidate(space->db, (SourcePath){{rest, size}, in_library});
    }
}

void spaces_invalidate(Editor *editor, const char *path, bool only_text) {
    Space *space;
    LIST_FOREACH (space, &editor->spaces, link) {
        invalidate_under(space, space->root, path, false, only_text);
        invalidate_under(space, editor->library, path, true, only_text);
    }
}

const char *space_uri(const Space *space, const Place *place) {
    Arena *arena = &space->editor->arena;
    const char *path = absolute(space, arena, (SourcePath){place->path, place->in_library});
    const Document *document = documents_at(space->editor, path);
    if (document) return document->uri;
    if (!place->in_library) path = path_join(arena, space->spelled_root, text_copy(arena, place->path).bytes);
    return uri_from_path(arena, path);
}
