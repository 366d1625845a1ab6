// The documents that an editor has open, whose text stands in for the disk's. The editor owns them.
#pragma once

#include "daemon/editor/editor.h"

// Each takes the parameters of its notification.
void documents_open(Editor *editor, const json_t *parameters);
void documents_change(Editor *editor, const json_t *parameters);
void documents_close(Editor *editor, const json_t *parameters);
void documents_drop_all(Editor *editor);
// Gives the client the text of each document that it could not recreate, or only from too many changes.
void documents_remember(Editor *editor);

// NULL if it is not open.
Document *documents_find_open(Editor *editor, const char *uri);
Document *documents_at(const Editor *editor, const char *path);
// The open one, or else one that lasts for the turn, with the disk's text. NULL if there is neither.
const Document *documents_find(Editor *editor, const char *uri);
// In the turn's arena.
const char *documents_path(Editor *editor, const char *uri);

static inline Text document_text(const Document *document) {
    return (Text){document->text, document->size};
}

static inline bool document_is_file(const Document *document) {
    return document->path[0] == '/';
}
