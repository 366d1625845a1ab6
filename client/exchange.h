// Sends the client's request to a server, and gathers the reply.
#pragma once

#include "client/client.h"
#include "core/wire/frame.h"

// Nothing of a reply is shown until it is whole, so a request that is retried prints nothing twice.
typedef struct {
    TextBuffer parts[FRAME_EXIT]; // by the kind of their frames
    int status;
} Reply;

// Starts a server if the command compiles, and another if that one dies. False if there is no reply; an error is then
// reported, unless the command is `stop` and there was nothing to stop.
bool exchange_request(Client *client, Reply *reply);
