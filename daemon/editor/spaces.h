// An editor's databases, one for each workspace that its documents lie in. The editor owns them.
#pragma once

#include "daemon/editor/editor.h"

// Makes it if need be, and brings it up to date with the disk once in a turn.
Space *spaces_open(Editor *editor, const char *root);
void spaces_close(Editor *editor);
// Drops those that have not been opened since the last call.
void spaces_drop_unwanted(Editor *editor);
void spaces_drop_all(Editor *editor);
// The document with this path has been opened or closed, or only its text has changed.
void spaces_invalidate(Editor *editor, const char *path, bool only_text);

// The rest of `path` after the directory `root`; NULL if it does not lie there.
const char *spaces_relative(const char *root, const char *path);
// In the editor's spelling, and in the turn's arena.
const char *space_uri(const Space *space, const Place *place);
