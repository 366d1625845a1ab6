// `secc lsp`: carries bytes between an editor and the server. It reads none of them. It keeps what the server asks it
// to, and all that the server has not yet dealt with, so that another server can take over the session.
#pragma once

#include "client/client.h"

// Returns the exit status, unless an error is reported.
int relay_run(Client *client);
