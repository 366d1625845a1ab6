// JSON-RPC and the life cycle of LSP: which messages are allowed when, and what answers them.
#pragma once

#include "daemon/editor/editor.h"
#include "daemon/editor/messages.h"

// The replies go to the editor's frames.
void protocol_handle(Editor *editor, Message message, bool is_cancelled);
// The id of the request that the message cancels, or NULL.
const json_t *protocol_cancelled_id(Message message);
// Tells the client what a successor of this server would have to know.
void protocol_remember(Editor *editor);
// Whether the process that started the session is known to have ended.
bool protocol_is_orphaned(const Editor *editor);
