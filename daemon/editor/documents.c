#include "daemon/editor/documents.h"

#include "daemon/editor/spaces.h"
#include "daemon/editor/uri.h"
#include "daemon/job/path.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

// What is no file is the one source of a workspace that is no directory.
const char *documents_path(Editor *editor, const char *uri) {
    Arena *arena = &editor->arena;
    const char *path = uri_to_path(arena, uri);
    if (!path) return text_format(arena, ":%s/unsaved.sec", uri).bytes;
    char real[PATH_MAX];
    return realpath(path_parent(arena, path), real) ? path_join(arena, real, basename(path)) : path;
}

Document *documents_at(const Editor *editor, const char *path) {
    Document *document;
    LIST_FOREACH (document, &editor->documents, link) {
        if (strcmp(document->path, path) == 0) return document;
    }
    return NULL;
}

// By its spelling first, as a directory on its path may have gone since it was opened.
Document *documents_find_open(Editor *editor, const char *uri) {
    Document *document;
    LIST_FOREACH (document, &editor->documents, link) {
        if (strcmp(document->uri, uri) == 0) return document;
    }
    return documents_at(editor, documents_path(editor, uri));
}

const Document *documents_find(Editor *editor, const char *uri) {
    Document *document = documents_find_open(editor, uri);
    if (document) return document;
    Arena *arena = &editor->arena;
    const char *path = documents_path(editor, uri);
    Text text;
    if (path[0] != '/' || disk_read_file(AT_FDCWD, path, arena, &text)) return NULL;
    Document closed = {.uri = arena_copy(arena, uri, strlen(uri) + 1),
                       .path = arena_copy(arena, path, strlen(path) + 1),
                       .text = (char *)text.bytes,
                       .size = text.size};
    return arena_copy(arena, &closed, sizeof closed);
}

static void replace(Document *document, size_t start, size_t end, Text text) {
    size_t size = document->size - (end - start) + text.size;
    if (size > document->size) document->text = heap_resize(document->text, size + 1);
    memmove(document->text + start + text.size, document->text + end, document->size - end + 1);
    memcpy(document->text + start, text.bytes, text.size);
    document->size = size;
}

static void note_change(Editor *editor, Document *document, const json_t *parameters) {
    document->version = json_integer_value(json_at(parameters, "textDocument.version"));
    document->is_diagnosed = false;
    spaces_invalidate(editor, document->path, true);
}

static const char *uri_in(const json_t *parameters) {
    return json_text(json_at(parameters, "textDocument.uri")).bytes;
}

static void drop(Document *document) {
    LIST_REMOVE(document, link);
    free(document->uri);
    free(document->path);
    free(document->text);
    free(document);
}

void documents_close(Editor *editor, const json_t *parameters) {
    Document *document = documents_find_open(editor, uri_in(parameters));
    if (!document) return;
    editor_remember(editor, document->uri, NULL);
    spaces_invalidate(editor, document->path, false);
    drop(document);
}

void documents_open(Editor *editor, const json_t *parameters) {
    const char *uri = uri_in(parameters);
    if (!*uri) return;
    documents_close(editor, parameters);
    Document *document = heap_zeroed(1, sizeof *document);
    *document = (Document){.uri = strdup(uri), .path = strdup(documents_path(editor, uri)), .text = strdup("")};
    LIST_INSERT_HEAD(&editor->documents, document, link);
    spaces_invalidate(editor, document->path, false);
    replace(document, 0, 0, json_text(json_at(parameters, "textDocument.text")));
    note_change(editor, document, parameters);
}

// The client keeps the changes until they outweigh the text, so a keystroke costs the same in a document of any size.
static void remember_change(Editor *editor, Document *document, const json_t *parameters) {
    if (!document->is_remembered) return;
    document->changes_size += editor_remember_more(
        editor, document->uri, json_pack("{s:s, s:O}", "method", "textDocument/didChange", "params", parameters));
    document->is_remembered = document->changes_size <= document->size;
}

void documents_change(Editor *editor, const json_t *parameters) {
    Document *document = documents_find_open(editor, uri_in(parameters));
    if (!document) return;
    size_t index;
    json_t *change;
    json_array_foreach(json_at(parameters, "contentChanges"), index, change) {
        size_t start = 0;
        size_t end = document->size;
        if (json_is_object(json_at(change, "range"))) {
            start = position_offset(document_text(document), json_at(change, "range.start"), editor->encoding);
            end = position_offset(document_text(document), json_at(change, "range.end"), editor->encoding);
        }
        replace(document, start, end < start ? start : end, json_text(json_at(change, "text")));
    }
    note_change(editor, document, parameters);
    remember_change(editor, document, parameters);
}

void documents_drop_all(Editor *editor) {
    for (Document *document = LIST_FIRST(&editor->documents), *next; document; document = next) {
        next = LIST_NEXT(document, link);
        drop(document);
    }
}

void documents_remember(Editor *editor) {
    Document *document;
    LIST_FOREACH (document, &editor->documents, link) {
        if (document->is_remembered) continue;
        document->is_remembered = true;
        document->changes_size = 0;
        editor_remember(editor, document->uri,
                        json_pack("{s:s, s:{s:{s:s, s:I, s:o}}}", "method", "textDocument/didOpen", "params",
                                  "textDocument", "uri", document->uri, "version", document->version, "text",
                                  json_from_text(document_text(document))));
    }
}
